"""A virtual table that yields frames, for the demo, the tests and training."""
