"""One line of the doctor's report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    topic: str
    good: bool
    text: str
    """What was found and, unless it is good, what to change."""
