"""Oda and Komaki: shrinkage priors on complex-valued autoregressive processes."""
