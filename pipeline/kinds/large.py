"""The large grids, which go on from the digit 9 with letters: 12×12 and 16×16."""

from pipeline.kinds.kind import Kind
from pipeline.model.levels import Level


class Large(Kind):
    def draws_per_call(self, level: Level) -> tuple[int, int]:
        if level in (Level.BEGINNER, Level.EASY, Level.MEDIUM):
            return 128, 256  # Singles take as long for one puzzle as for a full set of lanes.
        return (48, 128) if level is Level.HARD else (8, 32)


TWELVE = Large(
    name="12x12",
    caption="12×12",
    box_height=3,
    box_width=4,
    hardest=Level.EXTREME,
    beginner_clues=72,
    fewest_clues=11,
)
SIXTEEN = Large(
    name="16x16",
    caption="16×16",
    box_height=4,
    box_width=4,
    hardest=Level.EXTREME,
    beginner_clues=140,
    fewest_clues=15,
)
