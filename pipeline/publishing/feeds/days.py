"""Makes and proofs the files of some days, in memory."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from pipeline.errors import FailedProof
from pipeline.model.records import values_of
from pipeline.publishing.feeds.manifest import Day, file_name
from pipeline.publishing.feeds.panel import Panel
from pipeline.publishing.feeds.selection import Issue
from pipeline.publishing.feeds.spec import FeedSpec
from pipeline.publishing.pieces import Piece, as_pdf, as_png, bare_grid
from pipeline.publishing.proof.feeds import faults_of_day
from pipeline.publishing.recipes import digest_of_spec, recipe_of
from pipeline.publishing.svg import SvgPen
from pipeline.publishing.typography import Typography


class MadeDay(NamedTuple):
    day: Day
    files: dict[str, bytes]  # There are none if the folder has them already.


def recipes_of(spec: FeedSpec, issues: Sequence[Issue]) -> list[str]:
    """A day's files do not depend on the range that they were made in."""
    digest = digest_of_spec(spec, but={"start", "end", "week"})
    return [recipe_of(digest, spec.widths, issue) for issue in issues]


def make_days(spec: FeedSpec, issues: Sequence[Issue]) -> list[MadeDay]:
    fonts = Typography(spec)
    pen, recipes = SvgPen(fonts), recipes_of(spec, issues)
    return [_make_day(spec, fonts, pen, *pair) for pair in zip(issues, recipes, strict=True)]


def _make_day(spec: FeedSpec, fonts: Typography, pen: SvgPen, issue: Issue, recipe: str) -> MadeDay:
    date, files = issue.puzzle.date, dict[str, bytes]()
    title = f"{spec.title}, {date}"
    for name, piece in _pieces_of(spec, fonts, issue).items():
        pdf = as_pdf(piece, fonts, title, spec.author)
        forms = {"pdf": pdf, "svg": pen.draw(piece, title), "png": as_png(pdf)}
        files |= {file_name(date, name, form): data for form, data in forms.items()}
    day = Day(
        **values_of(issue.puzzle),
        previous=issue.previous,
        level_name=spec.words.level(issue.puzzle.level),
        widths=spec.widths,
        recipe=recipe,
        files={name: sha256(data).hexdigest() for name, data in files.items()},
    )
    if faults := faults_of_day(day, files):
        raise FailedProof(f"{spec.title} failed its proof: {'; '.join(faults[:5])}.")
    return MadeDay(day, files)


def _pieces_of(spec: FeedSpec, fonts: Typography, issue: Issue) -> dict[str, Piece]:
    grids = {
        name: bare_grid(fonts, issue.puzzle, spec.widths[name], solved=solved, numbers=spec.numbers)
        for name, solved in (("puzzle", False), ("solution", True))
    }
    return grids | {"panel": Panel(spec, fonts).piece(issue)}
