"""Fitting a process to a series, the predictive spectrum under a κ-prior, and its risk."""
