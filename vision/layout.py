"""The shape of what the network takes and gives, shared by the code that runs it and the code that trains it."""

CELL_PX = 24
MARGIN = 1
"""Cells of table round the board, where hands come in."""
INNER = (slice(MARGIN, -MARGIN),) * 2
"""The board's own cells, in an array that has the margin too."""
VIEW_HEIGHT = 0.35
"""The board is squared up at about half a barrel's height, so that foot and top both stay near their cell."""
PLANES = 7
"""Of the input: the view's three colours, their difference from the reference, and the usual empty cell."""
COVER_PER_CELL = 4
"""The cover map's points to a cell's side."""

LOG_FLOOR = 10.0
"""Added to a pixel before its logarithm is taken, so that noise in the dark stays small."""
CONTRAST = 4.0
LEAN_GAIN = 2.0
MATCH_STEP = 12
"""Every so many pixels are used to match the exposure of two views."""

# Channels of the output for each cell
CONTENT = slice(0, 3)
"""Empty, plain end, symbol."""
CHANGE = slice(3, 6)
"""Since the reference view: untouched, nudged, another content."""
HIDDEN = 6
GRIP = 7
TOP = slice(8, 10)
"""Where the barrel's top is, from the cell's centre."""
BEARING = slice(10, 12)
"""The way to the shoulder of the hand that is over the cell."""
OUTPUTS = 12
FEATURES = slice(OUTPUTS, None)
