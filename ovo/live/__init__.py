"""The live table: one thread that owns pipeline, game and log, and what the pages may ask of it."""
