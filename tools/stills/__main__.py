"""Spoils rendered photos of the start position, and counts how often `ovo inspect` names the cause first."""

import argparse

import cv2

from tools.stills.counting import UNSPOILED, WAYS, misses

FIRST_SEED = 8200


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.stills", description=__doc__)
    parser.add_argument("--first", type=int, default=FIRST_SEED, help="the first seed")
    parser.add_argument("--count", type=int, default=8, help="how many tables")
    parser.add_argument("--way", action="append", choices=WAYS, help="only this way of spoiling")
    asked = parser.parse_args()
    cv2.setNumThreads(1)
    seeds, missed_by_way = range(asked.first, asked.first + asked.count), {}
    for way in asked.way or WAYS:
        missed_by_way[way] = missed = misses(way, seeds)
        instead = ", ".join(f"{seed}: {said}" for seed, said in missed.items())
        print(f"{way:17} {asked.count - len(missed)} of {asked.count}  {instead}".rstrip(), flush=True)
    if not asked.way:
        # The others have a cause of their own, which may rightly come first.
        good = set(seeds) - missed_by_way.pop(UNSPOILED).keys()
        for name, tables in (("all tables", set(seeds)), ("good unspoiled", good)):
            right = sum(len(tables - missed.keys()) for missed in missed_by_way.values())
            print(f"{name:17} {right} of {len(tables) * len(missed_by_way)}")


if __name__ == "__main__":
    main()
