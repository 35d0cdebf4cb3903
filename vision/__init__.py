"""Frame sources, hands, and what stands on each cell."""
