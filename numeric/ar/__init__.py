"""Complex autoregressive processes, in doubles."""
