"""What the whole package shares at run time: worker processes, and the working precision."""
