"""Complex autoregressive processes, exactly."""
