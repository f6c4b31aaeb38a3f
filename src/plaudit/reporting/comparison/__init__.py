"""The results of `evaluate` and `compare`, and their views."""
