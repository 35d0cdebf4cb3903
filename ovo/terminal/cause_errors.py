"""Why nothing could be refereed, in a sentence that ends with the cause's code."""

from calibration.problems import NoGrid, Problem
from ovo.terminal.errors import Failure
from referee.causes import Cause

_SENTENCES = {
    Cause.NO_BOARD: "No board was found in {}; film the whole board from above, uncovered, sharp and evenly lit.",
    Cause.TOO_SMALL: "The board is too small in {}; film it from nearer, so that it fills most of the picture.",
    Cause.CUT_OFF: "The board in {} runs off the edge of the picture; film it from further away.",
    Cause.TOO_STEEP: "The board in {} is seen too much from the side; hold the camera more nearly above it.",
    Cause.DARK: "It is too dark in {}; switch on a lamp high above the table.",
    Cause.GLARE: "Glare hides cells in {}; move the lamp to one side, or shade it.",
    Cause.BLUR: "The picture in {} is blurred; wipe the lens, and focus on the board.",
    Cause.FLICKER: "The light flickers in {}; turn its dimmer fully up, or use another lamp.",
    Cause.SHAKING: "The camera shakes in {}; put it on a stand, or lean it on something.",
    Cause.COVERED: "Something covers cells in {}; keep hands and things off the board between turns.",
    Cause.GAP: "Frames are missing from {}; give the original recording, without cuts.",
    Cause.TOO_FAST: "Too much happens between the frames of {}; film at normal speed, at least 5 frames a second.",
    Cause.FAINT_SYMBOLS: "The symbols in {} are too faint to tell from plain wood; add even light, or film nearer.",
    Cause.ALIKE_SYMBOLS: "Two players' symbols in {} look alike; film nearer, or play with symbols that differ more.",
    Cause.NOT_SET_UP: "No game is played in {}; start filming with the barrels set up, before the first move.",
    Cause.GRID_OFF: "The grid does not lie on the cells in {}; film the board from above, with its edges in view.",
}


def cannot_see(name: str, cause: Cause) -> Failure:
    return Failure(f"{_SENTENCES[cause].format(name)} [{cause}]")


def no_board(name: str, why: NoGrid | None, flag: str) -> Failure:
    """`flag` is the one that sets this command's board size."""
    if why is None or why.problem not in (Problem.LARGER_GRID, Problem.SMALLER_GRID):
        return cannot_see(name, Cause(why.problem.value) if why else Cause.NO_BOARD)
    more = "more" if why.problem is Problem.LARGER_GRID else "fewer"
    seen = f" ({why.seen[0]}x{why.seen[1]} were seen)" if why.seen else ""
    sentence = f"The board in {name} has {more} cells than the size that is set{seen}; give its size with {flag}."
    return Failure(f"{sentence} [{Cause.NO_BOARD}]")
