"""Benchmarks and training. Not part of the wheel."""
