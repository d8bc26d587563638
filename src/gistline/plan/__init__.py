"""Deciding what a summary must cover, and from which utterances."""
