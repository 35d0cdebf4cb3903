"""What the live page says about how things stand.

The wooden board has no coordinates, so a sentence points to what the drawing marks. Only the computer's move names
its cells as well, for the voice.
"""

from collections.abc import Mapping
from dataclasses import replace

from referee.board import Seat
from referee.causes import Cause
from referee.formats.game_json import Json
from referee.records.agreement import computers
from referee.view import NoticeCode
from web import words
from web.camera.trouble import remote_trouble
from web.language import _, ngettext
from web.live.computer_messages import computers_turn
from web.live.drawing import way_back
from web.live.message import Message
from web.live.rematch import swapped_names
from web.protocols import Published

Names = Mapping[Seat, str]
_CURED_AT_THE_CAMERA = (Cause.NO_BOARD, Cause.TOO_SMALL, Cause.CUT_OFF, Cause.TOO_STEEP, Cause.BLUR, Cause.GRID_OFF)
"""The causes for which the camera page is offered."""
_LEAVE_THE_BOARD_IN_VIEW = (Cause.TOO_SMALL, Cause.TOO_STEEP, Cause.FAINT_SYMBOLS, Cause.ALIKE_SYMBOLS)
"""These may last a whole game, in which moves are still seen, so the turn keeps the headline."""
_ASK_NOTHING = (NoticeCode.UNSURE, NoticeCode.GUESSED, NoticeCode.TAKEN_BACK, NoticeCode.REVISED)
"""The notices that ask for no deed or answer, and so give way to a cause."""


def headline(published: Published, names: Names) -> Message:
    """The one thing that matters most."""
    view = published.view
    if view["status"] == "over":
        return _result(published, names)
    if published.camera_problem and published.camera_problem != "ended":
        title, text = camera_trouble(published.camera_problem, published.camera_kind)
        if published.camera_problem == "camera_starting":
            return Message("waiting", title, text)
        return Message("trouble", title, text, _("The game is kept.") if view["position"] else "", offers=("camera",))
    if view["warning"]:
        return _warning(view, names)
    if published.camera_problem == "ended":
        return Message("waiting", *camera_trouble("ended"), offers=("finish",) if view["position"] else ())
    if message := _for_the_computer(published, names):
        return message
    if _cause_comes_first(published):
        return _cause(view, names)
    if view["status"] == "no_board":
        title = _("I cannot see the board") if view["position"] else _("Looking for the board")
        return Message("waiting", title, board_trouble(published.board_problem), offers=("camera",))
    if view["notice"]:
        return _notice(published, names)
    if view["status"] == "unsure":
        return Message("notice", _("I am not sure"), _("Play on, and I will try to catch up."), offers=("edit",))
    if view["position"] is None:
        text = _("Symbols up, each player along their own edge.")
        return Message("waiting", _("Set up the barrels"), text, offers=("players",))
    if published.resumed:
        text = _("This game was interrupted. Just play on, or end it here.")
        return Message("notice", whose_turn(view, names), text, seat=_on_turn(view), offers=("finish",))
    if seat := view["just_out"]:
        title = _("%(name)s is out", name=names[seat])
        return Message("notice", title, _("The call was wrong.") + f" {whose_turn(view, names)}.", seat=seat)
    offers: tuple[str, ...] = () if view["turns"] else ("players",)
    if computers(published.agreement):
        # Between people the next move settles a peek that the camera has missed, but the computer waits to be told.
        offers += ("computer_begins",) if view["turn"] is None else ("i_peeked",) * any(view["flipped"].values())
    return Message("turn", whose_turn(view, names), last_turn(view, names), seat=_on_turn(view), offers=offers)


def _for_the_computer(published: Published, names: Names) -> Message | None:
    """It gives way to a notice that asks for something, and to a cause that hides the whole board."""
    view, message = published.view, computers_turn(published, names)
    notice, cause = view["notice"] and view["notice"]["code"], view["cause"]
    asks = notice not in (None, NoticeCode.FLIP_DUE, *_ASK_NOTHING)
    if message is None or asks or (cause and not cause["cells"] and cause["code"] not in _LEAVE_THE_BOARD_IN_VIEW):
        return None
    told = [
        message.text,
        _("%(name)s is out", name=names[view["just_out"]]) + "." if view["just_out"] else "",
        words.cause_words(cause["code"])[0] if cause else "",
        _("I have guessed the marked moves.") if notice == NoticeCode.GUESSED else "",
    ]
    return replace(message, text=" ".join(filter(None, told)))


def _cause_comes_first(published: Published) -> bool:
    """A cause gives way to what tells the players more exactly what to do."""
    view = published.view
    if view["cause"] is None or (view["status"] == "no_board" and view["cause"]["code"] == Cause.NO_BOARD):
        return False
    if view["position"] is None:
        # Flipped barrels look like faint symbols to a referee that has not seen the game begin.
        if view["notice"] and view["notice"]["code"] == NoticeCode.MID_GAME:
            return view["cause"]["code"] not in (Cause.NOT_SET_UP, *_LEAVE_THE_BOARD_IN_VIEW)
        return bool(view["cause"]["code"] != Cause.NOT_SET_UP)
    return view["notice"]["code"] in _ASK_NOTHING if view["notice"] else not view["just_out"]


def _cause(view: Json, names: Names) -> Message:
    text, cure = words.cause_words(view["cause"]["code"])
    offers = ("camera",) if view["cause"]["code"] in _CURED_AT_THE_CAMERA else ()
    if view["status"] != "playing":
        return Message("trouble", _("I cannot see well"), text, cure, offers=offers)
    if view["notice"] and view["notice"]["code"] == NoticeCode.GUESSED:
        text = f"{text} " + _("I have guessed the marked moves.")
    if view["cause"]["cells"] or view["cause"]["code"] in _LEAVE_THE_BOARD_IN_VIEW:
        return Message("notice", whose_turn(view, names), text, cure, _on_turn(view), offers)
    # The turn on record may be out of date. There is no chime, since a hunting autofocus would sound it all the time.
    return Message("notice", _("I cannot see well"), text, cure, offers=offers)


def camera_trouble(problem: str, camera_kind: str = "") -> tuple[str, str]:
    if remote := remote_trouble(problem, camera_kind):
        return remote
    known = {
        "camera_starting": (_("Starting the camera"), _("This takes a few seconds.")),
        "no_camera": (_("No camera"), _("Plug one in, or check its cable. I keep looking for it.")),
        "no_driver": (_("No camera"), _("The Pi camera’s driver is missing. Run the installer again.")),
        "camera_busy": (_("The camera is in use"), _("Close the other program that is using it.")),
        "ended": (_("The video has ended"), _("There is nothing more to watch.")),
    }
    return known.get(problem) or (_("Camera lost"), _("Check its cable. I keep trying to reach it."))


def board_trouble(problem: str | None) -> str:
    return {
        "larger_grid": _("This board has more cells than the size that is set. Choose its size on the camera page."),
        "smaller_grid": _("I see fewer cells than the size that is set. Check the size, and that all cells show."),
        "cut_off": _("Part of the board is outside the picture. Move the board, or raise the camera."),
    }.get(problem or "") or _("Put the whole board under the camera, and uncover it.")


def camera_state(published: Published) -> Json:
    """A word or two on what the camera is doing."""
    status, cause = published.view["status"], published.view["cause"]
    states = (
        (published.camera_problem == "ended", "camera", _("Video ended")),
        (published.camera_problem == "camera_starting", "camera", _("Starting")),
        (published.camera_problem, "alert", _("No picture")),
        (status == "no_board", "search", _("Searching")),
        (cause and cause["code"] != Cause.NOT_SET_UP and not cause["cells"], "alert", _("Poor picture")),
        (published.hand, "hand", _("Hand in view")),
        (published.blurred, "alert", _("Out of focus")),
        (status == "unsure", "doubt", _("Not sure")),
        (True, "eye", _("Watching")),
    )
    return next({"icon": icon, "text": text} for holds, icon, text in states if holds)


def players(published: Published) -> dict[Seat, str]:
    """The line under each player's name."""
    view = published.view
    return {
        seat: _("Out")
        if seat in view["out"]
        else ngettext("%(num)d of %(all)d flipped", "%(num)d of %(all)d flipped", count, all=view["barrels_each"])
        for seat, count in view.get("flipped", {}).items()
    }


def rules_in_force(published: Published) -> list[str]:
    return [name for rule, name in words.house_rules().items() if rule in published.rules]


def damaged_log(published: Published) -> str:
    if published.damaged_log is None:
        return ""
    return _("The last game’s log was damaged, and may lack turns. It is kept as %(name)s.", name=published.damaged_log)


def _on_turn(view: Json) -> Seat | None:
    return view["may_act"][0] if len(view["may_act"]) == 1 else None


def whose_turn(view: Json, names: Names) -> str:
    if view["turn"] is None:
        return _("Anyone may begin")
    acting = [names[seat] for seat in view["may_act"]]
    if len(acting) == 2:
        return _("%(name)s or %(other)s to play", name=acting[0], other=acting[1])
    return _("%(name)s to play", name=names[view["turn"]])


def last_turn(view: Json, names: Names) -> str:
    last = view["last"]
    if last is None:
        return _("Draw lots, and make the first move.") if view["turn"] is None else ""
    if last["kind"] == "foul":
        return _("The foul stands, and play goes on.")
    name = names[last["seat"]]
    if last["kind"] == "peek":
        return _("%(name)s peeked.", name=name)
    return _("%(name)s moved and flipped.", name=name) if last["flip"] else _("%(name)s moved.", name=name)


def _warning(view: Json, names: Names) -> Message:
    warning = view["warning"]
    code = warning["code"]
    request = {
        "move_back": _("move the barrel back along the arrow."),
        "flip": _("flip the marked barrel."),
        "turn_up": _("turn the marked barrel symbol up again."),
        "put_on": _("put the barrel back on the marked cell."),
        "take_off": _("take the marked barrel off the board."),
        "wait": _("wait for your turn."),
    }[warning["cure"]]
    request = {
        "turn_up": _("move the barrel back along the arrow, and turn it symbol up."),
        "flip": _("move the barrel back along the arrow, and flip it."),
    }.get(warning["then"], request)
    title, rule, offers = words.foul_titles()[code], words.foul_rules()[code], ["legal", "play_on"]
    last = view["last"]
    if code == "out_of_turn" and last and (last["kind"], last["seat"]) == ("peek", warning["seat"]):
        title, rule = _("You have just peeked"), _("A peek takes the whole turn.")
    if code in ("out_of_turn", "not_your_barrel"):
        rule = f"{rule} {whose_turn(view, names)}."
        offers.append("turn")
    cure = _addressed(request, names.get(warning["seat"]))
    return Message("foul", title, rule, cure, offers=tuple(offers))


def _addressed(request: str, name: str | None) -> str:
    """`request` begins in lower case."""
    return f"{name}, {request}" if name else request[0].upper() + request[1:]


def _notice(published: Published, names: Names) -> Message:
    view = published.view
    notice = view["notice"]
    seat, count = notice["seat"], len(notice["cells"])
    name = names[seat] if seat else _("Somebody")
    match notice["code"]:
        case "missing":
            text = ngettext(
                "%(num)d barrel is missing, on the marked cell.",
                "%(num)d barrels are missing, on the marked cells.",
                count,
            )
            return Message("waiting", _("Set up the barrels"), text if count else "", offers=("players",))
        case "extra":
            text = _("Barrels start symbol up, each player’s along their own edge.")
            return Message("waiting", _("Nearly ready"), text, _("Check the marked cells.") if count else "")
        case "wrong_home":
            text = _("All the barrels in one home must show the same symbol.")
            return Message("waiting", _("Nearly ready"), text, _("Put the marked barrels in their own homes."))
        case "mid_game":
            text = _("I did not see it begin. Set the barrels up afresh, or tell me how it stands.")
            return Message("notice", _("A game is under way"), text, offers=("edit",))
        case "restore":
            cure = _("Make the marked cells look like this.")
            if way_back(view):
                cure = _addressed(_("move the barrel back along the arrow."), None)
            return Message("notice", _("Put it back as it was"), f"{whose_turn(view, names)}.", cure)
        case "flip_due":
            cure = _addressed(_("flip the marked barrel."), names.get(seat))
            return Message("notice", _("Now flip it"), _("It has reached an opponent’s home."), cure, seat)
        case "taken_back":
            return Message("turn", whose_turn(view, names), _("The move was taken back."), seat=_on_turn(view))
        case "revised":
            text = " ".join((_("I have corrected an earlier ruling."), last_turn(view, names))).strip()
            return Message("turn", whose_turn(view, names), text, seat=_on_turn(view))
        case "peeked":
            text = _("I saw no peek. You need not answer.") + f" {whose_turn(view, names)}."
            return Message("notice", _("Did %(name)s peek?", name=name), text, seat=seat, offers=("peeked", "no_peek"))
        case "guessed":
            text = _("I could not see for a while, and have guessed the marked moves.")
            cure = _("If this board matches yours, play on.")
            return Message("notice", whose_turn(view, names), text, cure, _on_turn(view), offers=("edit",))
        case "calling":
            text = _("If %(name)s is calling, show the symbols or press the button. If not, play on.", name=name)
            return Message("notice", _("Is that “OVO!”?"), text, seat=seat, offers=("call",))
        case "show_symbols":
            text = _("%(name)s calls “OVO!”, but I have lost track of a barrel and will not guess.", name=name)
            cure = _("Turn the barrels in that home up.")
            return Message("notice", _("Show the symbols"), text, cure, seat, offers=("call_right", "call_wrong"))
        case "take_off":
            cure = ngettext(
                "Take %(num)d marked barrel off, unseen.", "Take %(num)d marked barrels off, unseen.", count
            )
            return Message("notice", _("%(name)s is out", name=name), _("The call was wrong."), cure, seat)
    text = _("I cannot make out what happened on the marked cells.") if count else ""
    offers = ("edit", "finish") if published.resumed else ("edit",)
    return Message("notice", _("I am not sure"), text, _("Play on, and I will try to catch up."), offers=offers)


def _result(published: Published, names: Names) -> Message:
    view = published.view
    offers = ("review",) * bool(published.game_id) + ("swap",) * bool(swapped_names(published))
    winner = view["winner"]
    if winner is None:
        return Message("waiting", _("The game was ended"), _("Set the barrels up to play again."), offers=offers)
    title = _("%(name)s wins!", name=names[winner])
    return Message("won", title, how_it_was_won(view, names), seat=winner, offers=offers)


def how_it_was_won(view: Json, names: Names) -> str:
    if len(view["out"]) < len(view["seats"]) - 1:
        return _("OVO! Every barrel is home.")
    if len(view["out"]) == 1:
        return _("%(name)s called “OVO!”, and was wrong.", name=names[view["out"][0]])
    return _("Everyone else called “OVO!”, and was wrong.")
