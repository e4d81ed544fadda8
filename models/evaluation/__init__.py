"""Measures of verdicts and rankings."""
