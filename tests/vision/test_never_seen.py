"""What has lain on the board since the first picture."""

import cv2
import numpy as np
import pytest

from referee.causes import Cause
from tests.vision.tables import Table
from vision.model.overview_net import Overview, OverviewNet
from vision.never_seen import NeverSeen
from vision.quality import Verdict

MIDDLE = (14, 15, 20, 21)


@pytest.fixture(scope="module")
def view():
    return Table(253, grade="plain").begin().observation.view


def overview_of_the_middle(chance):
    """Of a view of ten cells a side."""
    hidden = np.zeros((10, 10), np.float32)
    hidden[4:6, 4:6] = chance
    return lambda view: Overview({Cause.COVERED: chance}, np.ones_like(hidden), hidden)


def odds(cells, value):
    return np.where(np.isin(range(36), cells), value, -7).astype(np.float32)


@pytest.mark.parametrize("colour", [(245, 245, 245), (150, 60, 40)])
def test_a_sheet_that_lies_there_from_the_start_covers_its_cells_until_it_is_taken_away(colour):
    table = Table(251, grade="plain")
    corners = table.centres[[7, 10, 22, 19]].astype(np.int32)
    for _ in range(3):
        reading = table.see(spoil=lambda picture: cv2.fillConvexPoly(picture, corners, colour))
        assert reading.cause == Cause.COVERED and {14, 15} <= set(reading.cause_cells) < set(range(6, 24))
    assert [table.see(seconds=0.5).cause for _ in range(8)][-1] is None


@pytest.mark.parametrize(
    ("hidden", "chance", "covered"),
    [(-7, 0.95, True), (-7, 0.65, False), (2, 0.65, True), (2, 0.35, False), (6, 0.35, True), (6, 0.15, False)],
)
def test_the_less_the_cells_look_hidden_the_surer_the_overview_must_be(view, hidden, chance, covered):
    never_seen = NeverSeen(36, overview_of_the_middle(chance))
    never_seen.note(Verdict(), view, odds(MIDDLE, hidden), odds((), 0))
    assert never_seen.overrule(Verdict()) == (Verdict(Cause.COVERED, MIDDLE) if covered else Verdict())


def test_what_a_barrel_is_put_on_is_no_cover(view):
    never_seen, causes = NeverSeen(36, overview_of_the_middle(0.95)), []
    for barrels in ((), (8,), (14,), ()):
        never_seen.note(Verdict(), view, odds((), 0), odds(barrels, 9))
        causes.append(never_seen.overrule(Verdict()).cause)
    assert causes == [Cause.COVERED, Cause.COVERED, None, None]


def test_the_overview_maps_a_cover_where_it_lies_in_a_wide_picture():
    table = Table(251, grade="plain")
    picture = table.studio.shoot(table.scene, 0)
    cv2.fillConvexPoly(picture, table.centres[[1, 3, 15, 13]].astype(np.int32), (150, 60, 40))
    hidden = cv2.resize(OverviewNet().run(picture).hidden, picture.shape[1::-1])
    across, down = table.centres.astype(int).T
    assert hidden[down, across].argmax() == 8
