"""Engines turn plans into draft points. Grounding, the check and rendering are the same for all."""
