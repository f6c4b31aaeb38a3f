"""Rebuilds the built-in `fast` model: `python -m training.fast`."""
