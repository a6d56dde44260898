"""The methods that check claims. Each computes its own verdict."""
