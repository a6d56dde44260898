"""Provers that argue as a first course in analysis does, about smooth functions of reals."""
