"""Harmonic analysis on positive definite matrices, exactly."""
