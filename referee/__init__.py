"""Rules, game state and rulings. Pure: no OpenCV, Flask, threads, clock or files."""
