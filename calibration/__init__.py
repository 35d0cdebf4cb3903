"""Where the cells are in the picture, and keeping up when the board moves."""
