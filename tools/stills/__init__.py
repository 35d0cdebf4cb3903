"""Spoiled photos of the start position, to measure `ovo inspect` with."""
