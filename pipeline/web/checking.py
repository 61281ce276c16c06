"""Checks a pasted puzzle, and looks for it in the stock and among those that were printed."""

from dataclasses import dataclass, replace

from pipeline.errors import NotFound
from pipeline.formats.lines import as_line, line_of
from pipeline.kinds import kind_named
from pipeline.model.grid import Status
from pipeline.model.layout import Layout
from pipeline.model.printed import Ambiguity, NearMatch
from pipeline.model.records import Provenance, Rating, values_of
from pipeline.model.rules import Clash
from pipeline.press.finding import is_id
from pipeline.press.grids import count_solutions, one_record, rate, solve, validate
from pipeline.press.service import Service
from pipeline.web.limits import LONGEST_ID
from pipeline.web.schemas import Pasted
from pipeline.web.wording import without_flags


@dataclass(frozen=True, kw_only=True)
class Checked(Rating):
    """A pasted puzzle's rating, with its solution or clashes, and what the stock knows of it."""

    solution: str | None = None
    clashes: tuple[Clash, ...] = ()
    stored: Provenance | None = None
    note: str | None = None
    nearest: tuple[NearMatch, ...] = ()
    ambiguity: Ambiguity | None = None

    @property
    def layout(self) -> Layout:
        return kind_named(str(self.kind)).layout_with(self.regions, self.cages)

    @property
    def line(self) -> str:
        """Gives the puzzle as one line of text, with any regions or cages."""
        return line_of(self.layout, str(self.puzzle))


def looks_like_id(text: str) -> bool:
    return len(text) < LONGEST_ID and is_id("".join(text.split()))


def stored_puzzle(press: Service, key: str) -> Provenance:
    key = "".join(key.split())
    if key.replace("-", "").isalnum() and len(key) < LONGEST_ID and (found := press.find(key)):
        return found
    raise NotFound("No stored puzzle has that id.")


def check(press: Service, pasted: Pasted) -> Checked:
    """Unless a kind is given, a grid is judged by the rules of the puzzle that it is a copy of."""
    puzzle, kind = pasted.puzzle, pasted.kind
    if isinstance(puzzle, str) and looks_like_id(puzzle.strip()):
        record = stored_puzzle(press, puzzle.strip()).record
        puzzle, kind = as_line(record), record.kind
    read = one_record(puzzle, kind)
    ((layout, grid),) = read.grids.with_layouts()
    line, note = line_of(layout, grid), next((remark.text for remark in read.remarks), None)
    stored = press.find(line)
    nearest = () if stored else tuple(press.nearest(line))
    original = stored or next((match.found for match in nearest), None)
    if original and not kind and not layout.belongs_to_one_puzzle:
        line, kind = as_line(replace(original.record, puzzle=grid)), original.record.kind
        note = None
    kind = kind or layout.kind
    rating = rate(line, kind=kind)
    checked = Checked(**values_of(replace(rating, kind=kind)), nearest=nearest)
    checked = replace(checked, note=note and without_flags(note))
    if rating.id:
        solution = solve(line, kind=kind).solution
        return replace(checked, solution=solution, stored=press.find(rating.id))
    if rating.status is Status.MULTIPLE:
        return replace(checked, ambiguity=count_solutions(line, kind=kind))
    return replace(checked, clashes=validate(line, kind=kind).clashes)
