"""The summary of a set of reviews, and its views."""
