"""The three small networks, and the shape of what each takes and gives. `tools/training` makes their weights."""
