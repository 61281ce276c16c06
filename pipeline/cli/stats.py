from collections import Counter
from dataclasses import asdict
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated

from pipeline.cli import options
from pipeline.cli.filtering import with_filter_options
from pipeline.cli.options import text_option
from pipeline.cli.output import chosen, print_records
from pipeline.errors import PressError
from pipeline.formats.tabular import Format, View
from pipeline.model.filters import Filter
from pipeline.model.records import Stock, Tally, field_types

if TYPE_CHECKING:
    from pipeline.press.library import Press

_COUNTS = {"kind": 6, "level": 10, "total": 9, "used": 9, "unused": 9}
_PLAIN: View[Stock] = View(field_types(Stock), _COUNTS)
_DRAWN: View[SimpleNamespace] = View({}, _COUNTS | {"rating": 21, "minutes": 0})

_BARS = " ▁▂▃▄▅▆▇█"
_BINS = 10
_SAMPLE = 500  # So many puzzles of a level are plenty for ten bars, however large the stock.


@with_filter_options
def stats(
    where: Filter,
    by: Annotated[
        str | None,
        text_option(
            "--by",
            "FIELD",
            "rating, clues, technique (the hardest), techniques (any), kind, level or symmetry.",
        ),
    ] = None,
    db: options.Db = None,
    form: options.OutputFormat = None,
) -> None:
    """Count the stock by level, with small histograms in the table, or by another field.

    Example: sudoku-press stats --by technique --level hard
    """
    if by is None and where != Filter():
        raise PressError("A filter goes with --by, such as --by level.")
    with options.open_press(db) as press:
        if by is not None:
            _print_tallies(by.strip().lower(), press.stats_by(by, where), form)
        elif chosen(form) is Format.TABLE:
            print_records(_DRAWN, form, [_with_histograms(press, row) for row in press.stats()])
        else:
            print_records(_PLAIN, form, press.stats())


def _print_tallies(field: str, tallies: list[Tally], form: Format | None) -> None:
    """The column of values is named after the field."""
    counts = {"total": int, "used": int, "unused": int}
    types = {field: {"rating": float, "clues": int}.get(field, str)} | counts
    width = max([len(field), *(len(str(tally.value)) for tally in tallies)])
    view: View[SimpleNamespace] = View(types, {field: width} | dict.fromkeys(counts, 9))
    print_records(view, form, (SimpleNamespace(**asdict(t), **{field: t.value}) for t in tallies))


def _with_histograms(press: "Press", row: Stock) -> SimpleNamespace:
    # Ids are hashes, so the first puzzles by id are a random sample.
    some = list(press.query(Filter(kind=row.kind, level=row.level), limit=_SAMPLE))
    # The minutes of an unfinished rating are off the scale, and would press the rest into one bar.
    timed = _histogram([p.minutes for p in some if not p.lower_bound])
    bounds = {f"{p.minutes}+" for p in some if p.lower_bound}
    return SimpleNamespace(
        **asdict(row),
        rating=_histogram([p.rating for p in some]) + "+" * bool(bounds),
        minutes=" and ".join(filter(None, [timed, *bounds])),
    )


def _histogram(values: list[float]) -> str:
    if not values:
        return ""
    low, high = min(values), max(values)
    bins = Counter(round((value - low) / (high - low or 1) * (_BINS - 1)) for value in values)
    heights = (-(-8 * bins[index] // max(bins.values())) for index in range(_BINS))
    return f"{low:.1f} {''.join(_BARS[height] for height in heights)} {high:.1f}"
