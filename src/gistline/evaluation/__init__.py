"""Scoring summaries against public corpora."""
