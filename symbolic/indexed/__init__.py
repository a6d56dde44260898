"""The field of functions for every size at once, in which sums over indices are atoms."""
