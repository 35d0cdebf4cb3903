"""The game's own words, in the request's language.

A name only ever stands as a form of address, or as the subject of a verb in the present tense, so that Russian needs
neither its case nor its gender.
"""

from collections.abc import Collection, Mapping

from referee.causes import Cause
from referee.records.agreement import Level
from referee.records.summary import PlayerTotals
from web.language import _


def seat_names() -> dict[str, str]:
    return {"S": _("South"), "W": _("West"), "N": _("North"), "E": _("East")}


def player_names(given: Mapping[str, str], computers: Collection[str] = ()) -> dict[str, str]:
    """For every seat: the name that was given, or else the computer's or the side's."""
    names = seat_names()
    for number, seat in enumerate((seat for seat in names if seat in computers), 1):
        names[seat] = _("Computer") + (f" {number}" if len(computers) > 1 else "")
    return {seat: given.get(seat) or name for seat, name in names.items()}


def totals_name(player: PlayerTotals) -> str:
    return player.name or (seat_names()[player.seat] if player.seat else _("Computer"))


def levels() -> dict[Level, str]:
    return {
        Level.BEGINNER: _("beginner"),
        Level.CASUAL: _("casual"),
        Level.STRONG: _("strong"),
        Level.MASTER: _("master"),
    }


def hint_text(kind: str) -> str:
    return {
        "move": _("Hint: move along the arrow."),
        "peek": _("Hint: peek at the marked barrel."),
        "call": _("Hint: call “OVO!”."),
    }[kind]


def foul_titles() -> dict[str, str]:
    return {
        "unreachable": _("It cannot get there"),
        "jumped_own": _("Jumped over your own"),
        "past_home": _("Jumped too far"),
        "not_your_barrel": _("Not your barrel"),
        "out_of_turn": _("Not your turn"),
        "early_flip": _("Flipped too soon"),
        "missed_flip": _("Forgot to flip"),
        "turned_up": _("A symbol is showing"),
        "barrel_missing": _("A barrel is missing"),
        "barrel_added": _("One barrel too many"),
        "reversal": _("Not straight back"),
    }


def foul_rules() -> dict[str, str]:
    return {
        "unreachable": _("A barrel steps to a neighbouring cell, or jumps over other barrels."),
        "jumped_own": _("You may not jump over your own face-up barrels."),
        "past_home": _("A face-up barrel stops as soon as it lands in an opponent’s home."),
        "not_your_barrel": _("Nobody may move another player’s face-up barrel."),
        "out_of_turn": _("Players take turns: one move or one peek each."),
        "early_flip": _("A barrel is flipped only in an opponent’s home."),
        "missed_flip": _("A barrel that reaches an opponent’s home is flipped at once."),
        "turned_up": _("A flipped barrel stays flipped until somebody calls “OVO!”."),
        "barrel_missing": _("Barrels are never captured: they all stay on the board."),
        "barrel_added": _("No barrel may be added during a game."),
        "reversal": _("House rule: a flipped barrel may not go straight back to where it just was."),
    }


def house_rules() -> dict[str, str]:
    return {"jump-own": _("Jump your own barrels"), "no-reversal": _("No moving straight back")}


def house_rule_effects() -> dict[str, str]:
    return {
        "jump-own": _("Any barrel may be jumped, your own face-up ones too."),
        "no-reversal": _("A flipped barrel may not return to the cell that the last turn took it from."),
    }


def cause_words(cause: str) -> tuple[str, str]:
    """What is wrong with the picture, and the cure."""
    return {
        Cause.NO_BOARD: (_("I cannot find the board."), _("Put the whole board under the camera, and uncover it.")),
        Cause.TOO_SMALL: (_("The board looks too small."), _("Bring the camera nearer.")),
        Cause.CUT_OFF: (_("Part of the board is outside the picture."), _("Move the board, or raise the camera.")),
        Cause.TOO_STEEP: (_("I see the board too much from the side."), _("Put the camera above it.")),
        Cause.DARK: (_("It is too dark."), _("Switch on a lamp.")),
        Cause.GLARE: (_("Glare is hiding some cells."), _("Move the lamp to one side, or shade it.")),
        Cause.BLUR: (_("The picture is blurred."), _("Wipe the lens, or focus the camera.")),
        Cause.FLICKER: (_("The light is flickering."), _("Turn its dimmer fully up, or use another lamp.")),
        Cause.SHAKING: (_("The camera is shaking."), _("Steady its stand.")),
        Cause.COVERED: (_("Something is covering the board."), _("Take it away.")),
        Cause.GAP: (_("The picture stopped for a while."), _("Wait for me before the next move.")),
        Cause.TOO_FAST: (_("That was too fast for me."), _("Take your hand away after each move.")),
        Cause.FAINT_SYMBOLS: (_("The symbols are hard to see."), _("Add light, or bring the camera nearer.")),
        Cause.ALIKE_SYMBOLS: (_("Two players’ symbols look alike."), _("Use other barrels, or lower the camera.")),
        Cause.NOT_SET_UP: (_("The barrels are not set up."), _("Put each player’s along their own edge, symbols up.")),
        Cause.GRID_OFF: (_("My grid does not lie on the cells."), _("Check the corners on the camera page.")),
    }[Cause(cause)]
