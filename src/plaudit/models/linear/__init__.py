"""Methods that add up a weight for each feature of a text."""
