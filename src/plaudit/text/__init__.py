"""Compiled passes over text, and what is particular to each language."""
