"""Inspects each way of spoiling on several rendered tables."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from ovo.inspection.inspecting import inspect_frames
from referee.causes import Cause
from tools.stills.spoiling import SPOILING
from tools.stills.staging import STAGING, Table
from vision.frames import Frame, Picture

UNSPOILED = "unspoiled"
WAYS = (UNSPOILED, *SPOILING, *STAGING)


def spoiled(way: str, seed: int) -> tuple[Cause | None, Picture]:
    """The cause that should be named first, and the picture."""
    table = replace(Table.from_seed(seed), dice=Random(f"{way} {seed}"))
    if way in STAGING:
        cause, stage = STAGING[way]
        return cause, stage(table)
    if way in SPOILING:
        cause, spoil = SPOILING[way]
        return cause, spoil(table.photo())
    return None, table.photo().picture_bgr


def misses(way: str, seeds: Iterable[int]) -> dict[int, str]:
    """What was said instead, by the table's seed."""
    found = {}
    for seed in seeds:
        cause, picture = spoiled(way, seed)
        inspection = inspect_frames(Frame(picture, 0), (), 6)
        if inspection.good and inspection.position != Table.from_seed(seed).start.position():
            found[seed] = "wrong position"
        elif (named := next(iter(inspection.perception.causes), None)) != cause:
            found[seed] = named or "good"
    return found
