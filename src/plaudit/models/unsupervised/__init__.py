"""Methods that need no labels."""
