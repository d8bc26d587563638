"""Summaries of conversations, each sentence tied to the turns behind it."""
