"""Rebuilds the built-in `accurate` model."""
