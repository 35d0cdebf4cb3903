"""The game's own words, in the request's language.

A name only ever stands as the subject of a verb in the present tense, so that Russian needs neither its case nor
its gender.
"""

from web.language import _


def seat_names() -> dict[str, str]:
    return {"S": _("South"), "W": _("West"), "N": _("North"), "E": _("East")}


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
