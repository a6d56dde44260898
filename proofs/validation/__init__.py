"""Scoring other people's implementations against the reference."""
