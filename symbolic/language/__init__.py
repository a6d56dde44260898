"""Statements: an inert tree, and the ways into it and out of it."""
