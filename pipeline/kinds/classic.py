"""Classic 9×9 Sudoku, which alone has the kernel's tuned solver and digger."""

from collections.abc import Callable

from pipeline.engine import kernel
from pipeline.kinds.criteria import Criteria
from pipeline.kinds.kind import Find, Kind
from pipeline.model.grid import Grids, Status
from pipeline.model.levels import Level


class Classic(Kind):
    def generate(self, criteria: Criteria, stream: int, draws: range) -> list[Find]:
        """Beginner puzzles and narrowed orders are dug without steering, and then screened."""
        if not criteria.is_narrowed and criteria.level is not Level.BEGINNER:
            return super().generate(criteria, stream, draws)
        dug = kernel.dig(self.layout, criteria.symmetry, criteria.stop, stream, draws)
        return criteria.screen([Find(*pair) for pair in zip(draws, dug, strict=True)])


CLASSIC = Classic(
    name="9x9",
    caption="Classic",
    box_height=3,
    box_width=3,
    hardest=Level.EXTREME,
    beginner_clues=36,
    fewest_clues=17,
    timed=True,
    # Its first step is a single in the middle box.
    example="81..34..94..8.....926.......49.68..75.......26..72.85.......368.....5..11..38..75",
)


def ambiguous_as_classic(finds: list[Find], part: Callable[[str], str] = str) -> list[Find]:
    """Keeps the finds whose puzzle, or some part of it, has several classic solutions."""
    answers = kernel.solve(Grids.of(CLASSIC.layout, [part(find.puzzle) for find in finds])).split()
    wanted = Status.MULTIPLE.encode()
    return [find for find, answer in zip(finds, answers, strict=True) if answer == wanted]
