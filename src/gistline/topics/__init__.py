"""Cutting a conversation into topics."""
