"""Measuring methods fairly: splits, metrics and tests of significance."""
