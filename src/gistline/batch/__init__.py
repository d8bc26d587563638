"""Bulk jobs: a folder or a large file in, a row for each conversation out. See docs/batch.md."""
