"""Limits a search. It counts steps and not time, so every machine gives up at the same point."""

import math

from pipeline.model.layout import Layout

_STEPS_ON_A_LARGE_GRID = 20_000


class GaveUp(Exception):
    pass


class Budget:
    def __init__(self, layout: Layout) -> None:
        self._left = _STEPS_ON_A_LARGE_GRID if layout.size > 9 else math.inf

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise GaveUp
