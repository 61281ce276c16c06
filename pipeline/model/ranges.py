"""Reads closed ranges of numbers as users write them: `24-30`, `24-`, `-30` or `24`."""

import math
import re
from typing import NamedTuple

from pipeline.errors import PressError

RangeLike = str | float | tuple[float, float]

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]+)?"


class Range(NamedTuple):
    low: float = 0
    high: float = math.inf

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def overlap(self, other: "Range") -> "Range":
        return Range(max(self.low, other.low), min(self.high, other.high))

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    def __str__(self) -> str:
        if self.low == self.high:
            return f"{self.low:.12g}"
        return f"{self.low:.12g}-" + ("" if self.high == math.inf else f"{self.high:.12g}")


ANY = Range()


def parse_range(name: str, value: RangeLike | None) -> Range:
    """Reads the range that a user meant. None means any number, and `name` is used in errors."""
    if value is None:
        return ANY
    if isinstance(value, tuple):
        parsed = Range(*value)
    else:
        text = str(value).replace(" ", "").replace("–", "-")
        if re.fullmatch(_NUMBER, text):
            parsed = Range(float(text), float(text))
        elif ends := re.fullmatch(f"({_NUMBER})?-({_NUMBER})?", text):
            parsed = Range(float(ends[1] or 0), float(ends[2] or math.inf))
        else:
            raise PressError(f"{name}: {value!r} is not a range. Write A-B, A-, -B or one number.")
    if parsed.is_empty:
        raise PressError(f"{name}: the range {parsed} runs backwards.")
    return parsed
