"""Exact arithmetic in a field of functions, which is where zero is decided."""
