"""What the watcher makes of drawn answers of the network."""

import numpy as np
import pytest

from calibration.grid import Grid
from tests.vision.test_hands import BOARD, SOUTH, sight_of
from vision.frames import Frame
from vision.layout import CONTENT, HIDDEN, MARGIN
from vision.network import Network
from vision.watcher import Watcher

BARE, BARREL = (9, 0, 0), (0, 9, 0)


@pytest.mark.parametrize(
    ("arms", "content", "odds", "hidden"),
    [([], BARREL, 0, False), ([], BARREL, 4, True), ([("c2", SOUTH)], BARREL, 0, True), ([], BARE, 0, True)],
)
def test_a_barrel_with_no_hand_near_is_hidden_only_if_that_is_clear(monkeypatch, arms, content, odds, hidden):
    sight, (x, y) = sight_of(arms), BOARD.xy("c3")
    sight.cells[..., HIDDEN], sight.cells[..., CONTENT] = -9, content
    sight.cells[y + MARGIN, x + MARGIN, HIDDEN] = odds
    monkeypatch.setattr(Network, "look", lambda *_: sight)
    watcher = Watcher(Grid.from_corners([(50, 50), (200, 50), (200, 200), (50, 200)], 6, 6, (256, 256)))
    glimpse = watcher.watch(Frame(np.full((256, 256, 3), 128, np.uint8), 0.0))
    assert np.argwhere(glimpse.hidden).tolist() == [[y, x]] * hidden
