"""Statements with matrices and sizes: what they declare, and what they mean at given sizes."""
