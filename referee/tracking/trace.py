"""Readings as JSON lines, so that the tracker's work on a game can be replayed exactly, without pixels.

The first line says how the tracking began. Each later one is a command, or a reading with only the cells that differ
from the reading before. The last holds the rival histories. A trace tells the owners.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from referee.causes import Cause
from referee.corrections import Command
from referee.events import Action
from referee.formats.game_json import Json, event_from_json, event_to_json, start_from_json, start_to_json
from referee.game import Game
from referee.reading import FACES, HandReading, Reading
from referee.tracking.peek_style import PeekStyle
from referee.tracking.rivals import Rival
from referee.tracking.tracker import Opening, Tracker
from referee.view import Standing

FORMAT_VERSION = 1
_MOST_BYTES = 8_000_000
"""Compressed. That is about four hours of play."""
_EVENTS_SHOWN = 6
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def _reading_to_json(reading: Reading, before: Reading | None) -> Json:
    line: Json = {"time": reading.time}
    for name in ("costs", "visible"):
        now, old = getattr(reading, name), getattr(before, name, None)
        if now != old:
            line[name] = {cell: each for cell, each in enumerate(now) if old is None or each != old[cell]}
    hands = [
        (hand.visit, hand.side, hand.fingers, hand.contact, hand.lift, hand.tilt, hand.resting)
        for hand in reading.hands
    ]
    names = "handled", "cause", "cause_cells", "blind", "board_moved", "turned_unseen", "bold_seats"
    rest = {name: getattr(reading, name) for name in names}
    return line | {name: each for name, each in (rest | {"hands": hands}).items() if each}


def _by_cell(stored: Json) -> dict[int, float]:
    return {int(cell): float(each) for cell, each in stored.items()}


def _reading_from_json(line: Json, before: Reading) -> Reading:
    costs, visible = list(before.costs), list(before.visible)
    for cell, each in line.get("costs", {}).items():
        costs[int(cell)] = tuple(map(float, each))
    for cell, each in _by_cell(line.get("visible", {})).items():
        visible[cell] = each
    hands = tuple(
        HandReading(visit, side, _by_cell(fingers), _by_cell(contact), *rest)
        for visit, side, fingers, contact, *rest in line.get("hands", ())
    )
    return Reading(
        float(line["time"]),
        tuple(costs),
        tuple(visible),
        hands,
        _by_cell(line.get("handled", {})),
        Cause(line["cause"]) if "cause" in line else None,
        tuple(line.get("cause_cells", ())),
        line.get("blind", False),
        line.get("board_moved", False),
        line.get("turned_unseen", False),
        line.get("bold_seats", ""),
    )


def _encoded(line: Json) -> bytes:
    return _ENCODER.encode(line).encode() + b"\n"


class TraceWriter:
    def __init__(self, size: int, rules: frozenset[str], opening: Opening | None) -> None:
        self.opening = opening
        self._packer = zlib.compressobj(1)
        self._packed = bytearray()
        self._last = opening.reading if opening else None
        header: Json = {"version": FORMAT_VERSION, "size": size, "rules": sorted(rules)}
        if opening:
            header |= {
                "start": start_to_json(opening.game.start),
                "events": list(map(event_to_json, opening.game.events)),
            }
            header |= {"after_gap": opening.after_gap, "edited": opening.edited}
            header["reading"] = opening.reading and _reading_to_json(opening.reading, None)
        self._write(header)

    def add_reading(self, reading: Reading) -> None:
        self._write(_reading_to_json(reading, self._last))
        self._last = reading

    def add_command(self, command: Command) -> None:
        self._write({"command": asdict(command)})

    def add_computers(self, seats: frozenset[str]) -> None:
        self._write({"computers": sorted(seats)})

    def add_peek_style(self, style: PeekStyle) -> None:
        self._write({"peeks": style.examples})

    def _write(self, line: Json) -> None:
        if len(self._packed) < _MOST_BYTES:
            self._packed += self._packer.compress(_encoded(line))

    def lines(self, rivals: list[Rival]) -> bytes:
        """All so far, and the rivals as they are now."""
        histories = [
            {
                "cost": round(rival.cost - rivals[0].cost, 2),
                "position": rival.history.table.position(),
                "held": [each.cell for each in rival.history.held],
                "newest_events": list(map(event_to_json, rival.history.events[-_EVENTS_SHOWN:])),
            }
            for rival in rivals
        ]
        return zlib.decompress(self._packed + self._packer.copy().flush()) + _encoded({"rivals": histories})


def readings(lines: Iterable[bytes | str]) -> Iterator[Reading]:
    """The readings of a trace, without its commands."""
    header, *rest = map(json.loads, lines)
    last = _opening_reading(header)
    for line in rest:
        if "time" in line:
            yield (last := _reading_from_json(line, last))


def _opening_reading(header: Json) -> Reading:
    cells = header["size"] ** 2
    blank = Reading(0.0, ((0.0,) * len(FACES),) * cells, (0.0,) * cells)
    return _reading_from_json(header["reading"], blank) if header.get("reading") else blank


def replay(lines: Iterable[bytes | str]) -> Iterator[Standing]:
    """How things stand after each line, and at the end. Raises ValueError if it is not a trace."""
    try:
        yield from _replayed(map(json.loads, lines))
    except (KeyError, IndexError, TypeError, AttributeError, StopIteration, RuntimeError) as error:
        raise ValueError(f"it is damaged: {error!r}") from error


def _replayed(lines: Iterator[Json]) -> Iterator[Standing]:
    header = next(lines)
    if header["version"] != FORMAT_VERSION:
        raise ValueError(f"its format is {header['version']!r}")
    tracker = Tracker(header["size"], frozenset(header["rules"]))
    last = _opening_reading(header)
    if "start" in header:
        start = start_from_json(header["start"])
        game = Game(start, tuple(event_from_json(event, start) for event in header["events"]))
        yield tracker.open(Opening(game, last if header["reading"] else None, header["after_gap"], header["edited"]))
    for line in lines:
        if "command" in line:
            command = Command(**line["command"])
            yield tracker.correct(
                replace(command, action=Action(command.action), seats=command.seats and tuple(command.seats))
            )
        elif "computers" in line:
            tracker.computers = frozenset(line["computers"])
        elif "peeks" in line:
            tracker.peek_style = PeekStyle(tuple(map(tuple, line["peeks"])))
        elif "time" in line:
            yield tracker.see(last := _reading_from_json(line, last))
    yield tracker.finish()
