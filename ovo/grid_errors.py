"""Why no board was found, in a sentence."""

from ovo.errors import Failure


def no_board(name: str, problem: object, flag: str) -> Failure:
    """`problem` is the grid finder's, and `flag` is the one that sets this command's board size."""
    match str(getattr(problem, "code", "")):
        case "larger_grid":
            why = f"has more cells than the size that is set; give its size with {flag}"
        case "smaller_grid":
            why = f"has fewer cells than the size that is set; show all of it, or give its size with {flag}"
        case "cut_off":
            why = "runs off the edge of the picture; film it from further away"
        case _:
            return Failure(f"No board was found in {name}; film the whole board from above, sharp and evenly lit.")
    return Failure(f"The board in {name} {why}.")
