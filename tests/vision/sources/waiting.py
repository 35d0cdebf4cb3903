"""Waiting on a camera's thread, generously enough for a loaded machine."""

import gc
import os
import time

from vision.sources import SourceError

PATIENCE = 60


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
    return result


def outcome(source):
    """The next frame, or the problem."""
    try:
        return source.read()
    except SourceError as error:
        return error.problem


def next_frame(source):
    return until(lambda: frame if hasattr(frame := outcome(source), "time") else None)


def until_problem(source, problem):
    until(lambda: outcome(source) is problem)


def open_files():
    """How many of the first thousand descriptors are open, on any system."""
    gc.collect()
    count = 0
    for descriptor in range(1000):
        try:
            os.fstat(descriptor)
        except OSError:
            continue
        count += 1
    return count
