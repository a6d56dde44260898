"""Statements at points, as they were typed. Nothing here uses the exact field."""
