"""Estimating the law of σ from matrices that are Wishart with a random scale σ."""
