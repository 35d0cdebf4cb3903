import pytest

from referee.tracking.trace import TraceWriter, replay
from tests.referee.tracking.typed_table import TypedTable

POSITION = "NNNNN./....../..n.../....../....../SSSSSS"
GLANCE = {"fingers": 0.5, "contact": 0.2}


def glanced_at(learning):
    """South glances under a barrel, too quickly for the general model."""
    table = TypedTable(POSITION, turn="S")
    asked = table.time
    table.linger("S", "c4", 0.8, **GLANCE)
    assert table.record == []
    if learning:
        assert table.tracker.learn_peek("c4", asked)
    return table.wait(0.5)


@pytest.mark.parametrize(("learning", "record"), [(True, ["S peeks", "N peeks"]), (False, [])])
def test_a_peek_like_one_that_was_vouched_for_is_seen(learning, record):
    assert glanced_at(learning).linger("N", "c4", 0.9, **GLANCE).record == record


def test_a_hand_that_only_passes_is_still_no_peek():
    assert glanced_at(learning=True).hover("N", "c4", 0.4).record == ["S peeks"]


def test_nothing_is_learned_until_a_hand_has_been_at_that_barrel_and_has_left():
    table = TypedTable(POSITION, turn="S").linger("S", "c4", 0.8, **GLANCE)
    asked = table.time
    table.linger("S", "a1", 0.8)
    assert not table.tracker.learn_peek("c4", asked)
    table.enter("S", "c4")
    assert not table.wait(1).tracker.learn_peek("c4", asked)
    assert table.tracker.peek_style.examples == ()


def test_a_trace_replays_with_what_was_learned():
    style, table = glanced_at(learning=True).tracker.peek_style, TypedTable(POSITION, turn="S")
    table.tracker.peek_style, table.readings = style, []
    trace = TraceWriter(6, frozenset(), table.tracker.opening)
    trace.add_peek_style(style)
    for reading in table.linger("S", "c4", 0.8, **GLANCE).readings:
        trace.add_reading(reading)
    *_, last = replay(trace.lines([]).splitlines())
    assert [type(event).__name__ for event in last.game.events][-1:] == ["Peek"]
