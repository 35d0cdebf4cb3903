import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import cv2
import numpy as np
import pytest

from calibration.detect.finder import Problem
from calibration.follow import keeper
from calibration.follow.keeper import GridKeeper
from calibration.follow.template import BoardTemplate, Turn
from calibration.grid import Grid
from calibration.overhead import Block, Overhead, Pyramid, per_cell
from simulator.people.movement.shake import Shake
from simulator.scene import Hand
from tests.calibration.tables import EMPTY, MID_GAME, TWO_PLAYERS, error, studio

BLANK = np.full((480, 640, 3), 90, np.uint8)
HAND = (Hand(0, 3, 3, bearing=1.4),)


class Watch:
    """A keeper that is shown a table ten times a second."""

    def __init__(self, table, scene=MID_GAME, hold=True, **options):
        self.table, self.keeper, self.time = table, GridKeeper(6, 6, **options), 0.0
        self.keeper.hold_names(hold)
        self.first = self.show(scene).grid

    def feed(self, picture, frames=1):
        for _ in range(frames):
            self.time += 0.1
            sighting = self.keeper.update(picture, self.time)
        return sighting

    def show(self, scene, frames=1):
        return self.feed(self.table.shoot(scene, self.time), frames)

    def error(self, scene, frames=1):
        sighting = self.show(scene, frames)
        assert not sighting.moving
        return error(sighting.grid, self.table.centres_px(scene))


@pytest.fixture
def searches(monkeypatch):
    """The name of the function behind each search of the whole picture."""
    calls = []
    for find in (keeper.find_board, keeper.find_at_scale):
        monkeypatch.setattr(keeper, find.__name__, lambda *args, find=find: calls.append(find.__name__) or find(*args))
    return calls


def moved(x, y, degrees, scene=MID_GAME):
    return replace(scene, board_shift=(x, y, math.radians(degrees)))


def corners_of(table, scene):
    return Grid.from_corners(table.centres_px(scene)[[0, 5, 35, 30]], 6, 6, (640, 480))


@pytest.mark.parametrize("style", ["recess", "lines"])
def test_hands_barrels_and_light_leave_the_very_same_grid(style):
    watch = Watch(studio(style), EMPTY)
    hands = [replace(MID_GAME, hands=(Hand(0, x, 5 - x, bearing=x),)) for x in range(6)]
    lights = [replace(MID_GAME, lamp=False), replace(MID_GAME, bands=0.3), replace(MID_GAME, defocus=0.03)]
    for scene in [TWO_PLAYERS, MID_GAME, *hands, *lights, MID_GAME]:
        sighting = watch.show(scene, frames=8)
        assert sighting.grid is watch.first
        assert not sighting.moving


@pytest.mark.parametrize("style", ["recess", "lines"])
@pytest.mark.parametrize(
    "scene",
    [
        moved(0.3, -0.1, 3),
        moved(0.07, 0, 0),
        moved(1.06, 0, 0),
        moved(-0.6, 0.4, -12),
        replace(moved(0.25, 0.2, -3), hands=HAND),
        replace(MID_GAME, camera_shift=(0.03, -0.02, 0.02)),
    ],
    ids=["bump", "touch", "about one cell", "shove", "bump under a hand", "camera nudged"],
)
def test_the_grid_is_back_on_the_board_in_two_frames_without_a_search(style, scene, searches):
    watch = Watch(studio(style, table="checks"))
    at_first = watch.error(MID_GAME)
    assert watch.error(scene, frames=2) < at_first + 0.035
    assert len(searches) == 1


def test_a_slip_of_exactly_one_cell_is_noticed():
    watch = Watch(studio())
    assert watch.error(moved(1, 0, 0), frames=45) < 0.05


def test_a_shaky_camera_is_followed_without_doubt():
    watch = Watch(studio())
    picture, centres = watch.table.shoot(MID_GAME, 0), watch.table.centres_px(MID_GAME)
    for step in range(40):
        shake = cv2.getRotationMatrix2D((320, 240), 0.6 * math.sin(step / 3), 1 + 0.01 * math.sin(step / 5))
        shake[:, 2] += 4 * math.sin(step / 2), 3 * math.sin(step / 1.3)
        sighting = watch.feed(cv2.warpAffine(picture, shake, (640, 480)))
        assert not sighting.moving
        assert error(sighting.grid, cv2.transform(centres[None], shake)[0]) < 0.07


def test_a_hand_held_camera_is_followed_with_a_hand_in_view_and_without_costly_steps(searches):
    watch, shake = Watch(studio("dots")), Shake()
    shake.hold_in_hand(0.35, Random(0))
    pictures = [watch.table.shoot(scene, 0) for scene in (MID_GAME, replace(MID_GAME, hands=HAND))]
    centres = watch.table.centres_px(MID_GAME)
    for step in range(80):
        x, y, roll, growth = np.subtract(shake.at(step / 7.5), shake.at(0))
        warp = cv2.getRotationMatrix2D((320, 240), math.degrees(roll), 1 + growth)
        warp[:, 2] += 45 * x, 45 * y
        status = watch.feed(cv2.warpAffine(pictures[step // 10 % 2], warp, (640, 480)))
        assert not status.moving
        assert error(status.grid, cv2.transform(centres[None], warp)[0]) < 0.1
    assert len(searches) == 1


def test_the_grid_is_kept_through_heavy_blur_without_a_search_and_picked_up_after_it(searches):
    watch = Watch(studio(table="checks"))
    blurred = watch.table.shoot(replace(TWO_PLAYERS, defocus=0.25), 0)
    assert {watch.feed(blurred) for _ in range(100)} == {keeper.GridStatus(watch.first)}
    assert watch.show(TWO_PLAYERS).grid is watch.first
    watch.feed(blurred, frames=30)
    assert watch.error(moved(0.7, 0.3, 5), frames=14) < 0.07
    assert len(searches) == 1


def test_a_picture_that_is_blurred_from_the_start_is_searched_once_and_again_when_it_clears(searches):
    scenes = [replace(MID_GAME, defocus=0.25, hands=hands) for hands in ((), HAND)]
    watch = Watch(studio(), scenes[0])
    pictures = [watch.table.shoot(scene, 0) for scene in scenes]
    for step in range(40):
        assert watch.feed(pictures[step % 2], frames=5).grid is None
    assert len(searches) == 1
    assert watch.error(MID_GAME, frames=6) < 0.07


@pytest.mark.parametrize("view", [{}, {"tilt": 0, "roll": 0, "aim": (0, 0)}], ids=["askew", "dead centre"])
@pytest.mark.parametrize("style", ["recess", "lines"])
def test_names_stay_with_a_picture_that_is_turned_round_between_two_frames(style, view):
    watch = Watch(studio(style, **view))
    status = watch.feed(cv2.rotate(watch.table.shoot(MID_GAME, 0), cv2.ROTATE_180), frames=20)
    assert not status.moving
    assert error(status.grid, (639, 479) - watch.table.centres_px(MID_GAME)) < 0.07


def test_hands_on_opposite_sides_of_the_board_do_not_pass_for_a_turned_board():
    watch = Watch(studio("rings", fill=0.55), TWO_PLAYERS)
    hands = (), (Hand(0, 3.5, 2, bearing=-0.8),), (Hand(0, 1.5, 3, bearing=math.pi - 0.8),)
    pictures = [watch.table.shoot(replace(TWO_PLAYERS, hands=each), 0) for each in hands]
    views = [Overhead(Pyramid(picture), watch.first, Block(0, 0, 6, 6)).colours for picture in pictures]
    covers = [per_cell(cv2.absdiff(view, views[0]).max(axis=2).astype(np.float32)) > 12 for view in views]
    shown = [0] * 50 + [1] * 3 + [2] * 250 + [0] * 5
    for frame, (last, now) in enumerate(pairwise(shown), 2):
        assert watch.keeper.update(pictures[now], frame / 10, covers[last]).grid is watch.first


@pytest.mark.parametrize("shift", [(-1.2, 0.1, 4), (0.1, 0.95, -3), (0.3, 0.2, 92), (-0.3, 0.3, 177)])
def test_a_board_that_is_moved_under_a_hand_gets_the_right_grid_or_none(shift):
    watch, scene = Watch(studio(fill=0.55)), moved(*shift)
    for x in (1, 2, 3, 4):
        status = watch.show(replace(scene, hands=(Hand(0, x, 3.5, bearing=-1.4),)), frames=3)
        assert status.moving or error(status.grid, watch.table.centres_px(scene)) < 0.15
    assert watch.error(scene, frames=20) < 0.07


def test_a_moved_board_that_looks_the_same_every_way_round_is_doubted_for_a_while_and_then_keeps_its_names(monkeypatch):
    monkeypatch.setattr(BoardTemplate, "likeliest_turn", lambda *_: Turn(2, 0.05))
    watch, scene = Watch(studio()), moved(0.7, 0.3, 10)
    assert watch.show(scene, frames=25).moving
    assert watch.error(scene, frames=20) < 0.07


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_renaming_turns_the_names_clockwise_and_they_stay_so_through_a_bump(quarters):
    watch = Watch(studio())
    watch.keeper.rename(quarters)
    for scene in (MID_GAME, moved(0.7, 0.2, 4)):
        corners = np.roll(watch.table.centres_px(scene)[[0, 5, 35, 30]], -quarters, axis=0)
        assert np.abs(watch.show(scene, frames=50).grid.corners_px() - corners).max() < 4


@pytest.mark.parametrize("hold", [True, False])
def test_names_stay_with_a_slowly_turned_board_only_while_they_are_held(hold):
    watch = Watch(studio(tilt=0, roll=0, fill=0.55, aim=(0, 0)), hold=hold)
    picture, centres = watch.table.shoot(MID_GAME, 0), watch.table.centres_px(MID_GAME)
    for degrees in [*range(0, 91, 3), 90]:
        turn = cv2.getRotationMatrix2D((319.5, 239.5), -degrees, 1)
        grid = watch.feed(cv2.warpAffine(picture, turn, (640, 480))).grid
    assert error(grid if hold else grid.turned(1), cv2.transform(centres[None], turn)[0]) < 0.07


@pytest.mark.parametrize("degrees", [10, 100, 170])
def test_a_board_that_was_taken_away_is_found_again_with_its_names(degrees):
    watch = Watch(studio(fill=0.55))
    assert watch.feed(BLANK).moving
    assert watch.feed(BLANK, frames=40) == keeper.GridStatus(None, problem=Problem.NO_BOARD)
    assert watch.error(moved(0.8, 0.2, degrees), frames=45) < 0.07


def test_after_darkness_the_very_same_grid_is_back_at_once():
    watch = Watch(studio())
    watch.feed(BLANK // 30, frames=50)
    assert watch.show(MID_GAME).grid is watch.first


def test_an_unchanging_table_without_a_board_is_searched_again_soon_and_then_hardly(searches):
    watcher, counts = GridKeeper(6, 6), []
    for frame in range(1001):
        assert watcher.update(BLANK, frame / 10).grid is None
        counts.append(len(searches))
    assert (counts[10], counts[1000] - counts[400]) == (2, 2)


def test_a_busy_table_without_a_board_is_searched_ever_more_rarely(searches):
    watcher = GridKeeper(6, 6)
    for frame in range(300):
        watcher.update(BLANK + np.uint8(frame % 5 * 30), frame / 10)
    assert 3 <= len(searches) <= 8


def test_a_board_behind_something_that_moves_gets_few_and_short_searches_and_a_full_one_when_all_is_calm(searches):
    watch = Watch(studio(fill=0.7))
    for frame in range(600):
        watch.feed(BLANK + np.uint8(frame % 5 * 30))
    assert set(searches[1:]) == {"find_at_scale"}
    assert len(searches) <= 12
    watch.table = studio(fill=0.35)
    assert watch.error(MID_GAME, frames=45) < 0.07


def test_hands_that_lie_on_the_board_get_no_full_search_for_a_while_however_slow_the_computer(searches):
    watch, covered = Watch(studio("recess")), np.ones((6, 6), bool)
    watch.show(MID_GAME)
    hidden = BLANK.copy()
    cv2.putText(hidden, "hands", (60, 280), cv2.FONT_HERSHEY_SIMPLEX, 6, (20, 20, 20), 5)
    searches.clear()
    for time in (1.5, 2.5, 4, 4.2, 6, 8):
        watch.keeper.update(hidden, time, covered)
    assert set(searches) == {"find_at_scale"}
    watch.keeper.update(hidden, 40, covered)
    assert searches[-1] == "find_board"


def test_a_board_that_turns_up_far_away_is_found_while_the_camera_keeps_moving(searches):
    watch = Watch(studio(fill=0.55))
    scene = moved(2.5, 0.4, 30)
    picture = watch.table.shoot(scene, 0)
    for step in range(25):
        across = 8 * (step % 2)
        status = watch.feed(np.roll(picture, across, axis=1))
    assert error(status.grid, watch.table.centres_px(scene) + np.array([across, 0])) < 0.07
    assert searches == ["find_board", "find_at_scale"]


def test_still_photos_are_each_looked_at_afresh():
    table, watcher = studio(fill=0.5), GridKeeper(6, 6)
    for number, scene in enumerate([EMPTY, replace(TWO_PLAYERS, lamp=False), moved(2.2, 0.3, 25)]):
        sighting = watcher.update(table.shoot(scene, number), number)
        assert not sighting.moving
        assert error(sighting.grid, table.centres_px(scene)) < 0.07


def test_a_change_of_resolution_keeps_the_board():
    watch = Watch(studio())
    grid = watch.feed(cv2.resize(watch.table.shoot(MID_GAME, 0), (960, 720))).grid
    assert error(grid, watch.table.centres_px(MID_GAME) * 1.5 + 0.25) < 0.07


def test_a_remembered_grid_that_still_fits_is_kept_with_its_names(searches):
    table = studio()
    remembered = Watch(table).first.turned(2)
    assert Watch(table, remembered=remembered).first is remembered
    assert len(searches) == 1


def test_a_remembered_grid_is_not_believed():
    table = studio()
    assert Watch(table, remembered=corners_of(table, moved(1, 0, 0))).error(MID_GAME) < 0.07
    assert GridKeeper(6, 6, corners_of(table, EMPTY)).update(BLANK, 0).grid is None


def test_corners_given_by_hand_are_believed_and_carried_through_a_bump():
    table = studio()
    given = corners_of(table, EMPTY).shifted(0.2, 0)
    watch = Watch(table, remembered=given, by_hand=True)
    assert watch.show(MID_GAME, frames=60).grid is given
    bumped = moved(0.3, 0.2, 4)
    assert error(watch.show(bumped, frames=2).grid.shifted(-0.2, 0), table.centres_px(bumped)) < 0.07


def test_restored_corners_give_way_only_to_a_board_found_elsewhere():
    table = studio()
    given = corners_of(table, EMPTY).shifted(0.2, 0)
    options = {"remembered": given, "by_hand": True, "restored": True}
    assert Watch(table, **options).first is given
    assert GridKeeper(6, 6, **options).update(BLANK, 0).grid is given
    assert Watch(table, moved(1.4, 0, 8), **options).error(moved(1.4, 0, 8)) < 0.07


def test_a_poor_first_fit_is_mended(monkeypatch):
    table = studio()
    monkeypatch.setattr(keeper, "find_board", lambda *_: keeper.Found(corners_of(table, EMPTY).shifted(0.15, 0), 12))
    watch = Watch(table)
    assert watch.error(MID_GAME) > 0.1
    assert watch.error(MID_GAME, frames=50) < 0.05


def test_a_first_grid_that_lay_on_no_board_gives_way_to_the_board(monkeypatch):
    table = studio(fill=0.5, table="checks")
    chance = Grid.from_corners([(20, 30), (130, 20), (150, 150), (30, 160)], 6, 6, (640, 480))
    monkeypatch.setattr(keeper, "find_board", lambda *_: keeper.Found(chance, 12))
    assert Watch(table).error(MID_GAME, frames=50) < 0.07
