"""General machinery of the fast layer: input checks, batching and extended arithmetic."""
