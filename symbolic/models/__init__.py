"""Statistical models, and the geometry that follows from their definitions."""
