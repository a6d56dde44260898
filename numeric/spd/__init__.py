"""Harmonic analysis on positive definite matrices, in doubles."""
