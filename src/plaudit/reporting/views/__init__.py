"""Findings as a page, a terminal summary and a workbook."""
