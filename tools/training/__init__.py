"""Trains the network in `vision/` on the simulator's pictures."""
