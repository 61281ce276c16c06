"""Serves the page that checks a pasted puzzle or an id."""

from functools import partial
from itertools import islice
from typing import Any

from fastapi import APIRouter, Request, Response

from pipeline.errors import PressError
from pipeline.formats.lines import line_of
from pipeline.press.grids import records_in
from pipeline.web import checking
from pipeline.web.desk import TheDesk
from pipeline.web.forms.fields import Choice, Prose
from pipeline.web.forms.filters import KIND_NAMES
from pipeline.web.forms.form import Form, Posted, posted
from pipeline.web.limits import rating_turn
from pipeline.web.pages.addresses import address
from pipeline.web.rendering import render
from pipeline.web.schemas import Pasted
from pipeline.web.walks import Walk

_MOST_LISTED = 20
_EXAMPLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"

router = APIRouter()


class CheckForm(Form):
    FIELDS = {
        "puzzle": Prose(
            "A puzzle or its id",
            _EXAMPLE,
            "Paste it in any form: on one line, in rows, or from a spreadsheet. Nothing is stored.",
        ),
        "kind": Choice("Kind", choices={"": "Work it out"} | KIND_NAMES),
    }
    BLAMED = {"Unknown kind": "kind", "": "puzzle"}


@router.get("/check", dependencies=[rating_turn])
def check(request: Request, desk: TheDesk) -> Response:
    """Checking stores nothing, so its answer has an address to share."""
    return _check_page(request, CheckForm(desk, request.query_params))


@router.post("/check", dependencies=[posted, rating_turn])
def check_long_text(request: Request, desk: TheDesk, sent: Posted) -> Response:
    return _check_page(request, CheckForm(desk, sent))


def _check_page(request: Request, form: CheckForm) -> Response:
    typed, values = form.values(), dict[str, Any](puzzle=None)
    text, kind = typed.get("puzzle"), typed.get("kind")
    if text:
        with form.noting():
            first, *others = (
                [text] if checking.looks_like_id(text.strip()) else _lines_in(text, kind)
            )
            checked = checking.check(form.desk.press, Pasted(puzzle=first, kind=kind))
            here = partial(address, "/check", puzzle=checked.line, kind=checked.kind)
            wrong = [cell for clash in checked.clashes for cell in clash.cells]
            if checked.nearest:
                wrong = [difference.cell for difference in checked.nearest[0].differences]
            open_cells = checked.ambiguity.cells if checked.ambiguity else ()
            walk = Walk(checked.layout, str(checked.puzzle), here, request, wrong, open_cells)
            links = [address("/check", puzzle=line, kind=kind) for line in others]
            values = {"puzzle": checked, "walk": walk, "others": links}
    elif "puzzle" in form.typed:
        form.refuse("puzzle", "Paste a puzzle, or type its id.", 400)
    return render(request, "check.html", form.status, form=form, **values)


def _lines_in(text: str, kind: str | None) -> list[str]:
    """Gives the puzzles of a text. A lone one is left as it is, so that its remarks are kept."""
    chunks = list(islice(filter(len, records_in(text, kind)), _MOST_LISTED + 1))
    if len(chunks) < 2:
        return [text]
    for chunk in chunks:
        if chunk.causes:
            raise PressError(f"Line {chunk.lines[0]} is not a puzzle: {chunk.causes[0]}.")
    return [line_of(*pair) for chunk in chunks for pair in chunk.grids.with_layouts()]
