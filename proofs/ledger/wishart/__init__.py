"""Haff, Kim, Koo and Richards: minimax estimation for mixtures of Wishart distributions."""
