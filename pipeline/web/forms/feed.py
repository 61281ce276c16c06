"""The form of a feed."""

from datetime import date, timedelta
from typing import Any

from starlette.datastructures import ImmutableMultiDict

from pipeline.web.forms.fields import Decimal, Field, Whole
from pipeline.web.forms.form import Sent
from pipeline.web.forms.spec import SPEC_FIELDS, SpecForm

FOUR_WEEKS = timedelta(27)


class FeedForm(SpecForm):
    FIELDS = SPEC_FIELDS | {
        "credit": Field("Credit line", "the standard one"),
        "column_width": Decimal("Column width, in mm", "46"),
        "column_gap": Decimal("Gap between columns, in mm", "4"),
        "columns": Whole("Columns for the puzzle", "2"),
        "solution_columns": Whole("Columns for the solution", "fewest"),
    }
    BLAMED = {"is not a feed": "title"}

    def keys(self) -> dict[str, Any]:
        return super().keys() | self.dated_keys()


def first_feed() -> Sent:
    start = date.today() + timedelta(1)
    dates = {"start": str(start), "end": str(start + FOUR_WEEKS)}
    return ImmutableMultiDict({"title": "Daily Sudoku"} | dates)
