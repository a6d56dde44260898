"""Exact arguments, which hold for all values. Each kind has a file."""
