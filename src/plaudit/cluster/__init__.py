"""Spreading batches over a Ray cluster."""
