"""Wishart samples from a file: matrices as they are, or built from dated prices or returns."""

from pathlib import Path

from beltrami.matrices.entries import holds_matrices, read_matrices
from beltrami.matrices.prices import read_prices

__all__ = ["EXAMPLE", "holds_matrices", "read_matrices", "read_prices"]

EXAMPLE = Path(__file__).parents[1] / "data" / "euro_rates.csv"
