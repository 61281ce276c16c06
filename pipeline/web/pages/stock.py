"""Serves the pages that search the stock, export from it and show one puzzle."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from pipeline.formats.fpuzzles import as_link
from pipeline.kinds import layout_of
from pipeline.kinds.filters import normalised
from pipeline.web import searching
from pipeline.web.checking import stored_puzzle
from pipeline.web.desk import TheDesk
from pipeline.web.forms.fields import Choice, Date, Field, NamesChoice, Tick, Whole
from pipeline.web.forms.filters import KIND_NAMES, LEVELS, NARROWING, OF_THE_STOCK, TECHNIQUE_LISTS
from pipeline.web.forms.form import Form
from pipeline.web.limits import exporting_turn, rating_turn
from pipeline.web.pages.addresses import address
from pipeline.web.rendering import render
from pipeline.web.responses import temporary
from pipeline.web.schemas import Export, Paging, Search
from pipeline.web.walks import Walk

_A_PAGE = 24
_ANY = {"": "Any"}
_SORTS = {
    "rating": "Lowest rating",
    "-rating": "Highest rating",
    "minutes": "Quickest",
    "-minutes": "Slowest",
    "clues": "Fewest clues",
    "-added": "Newest",
    "added": "Oldest",
    "number": "As printed",
}
_FORMATS = {
    "csv": "CSV",
    "xlsx": "Excel",
    "jsonl": "JSON Lines",
    "txt": "Plain text",
    "opensudoku": "OpenSudoku",
    "fpuzzles": "Links to f-puzzles",
}
_EXPORTING: dict[str, Field] = {
    "format": Choice("Export as", choices=_FORMATS),
    "limit": Whole("How many", "All"),
    "solved": Tick("The solution"),
    "numbers": Tick("10 to 16 in the place of A to G"),
}

router = APIRouter()


class SearchForm(Form):
    FIELDS = {
        **NARROWING,
        **OF_THE_STOCK,
        **_EXPORTING,
        "kind": Choice("Kind", choices=_ANY | KIND_NAMES),
        "level": NamesChoice("Level", choices=_ANY | LEVELS),
        **TECHNIQUE_LISTS,
        "used": Choice("Printed", choices={"": "Either", "false": "Unused", "true": "In a book"}),
        "sort": Choice("Order", choices=_ANY | _SORTS),
        "book": Field("Book or feed"),
        "volume": Whole("Volume"),
        "number": Whole("Number"),
        "date": Date("Date"),
        "edition": Field("Edition", "de, 6x9"),
    }
    BLAMED = {
        "has no edition": "edition",
        "ledger has no|need a book|both have it": "book",
        "Give the volume": "volume",
        "Give the number": "number",
        "is not a date": "date",
        "Unknown sort": "sort",
        "That format|cannot hold|No puzzle matches": "format",
    }

    def search(self) -> dict[str, Any]:
        """Gives the filters. Each is tried alone, so that a mistake is found in its own field."""
        given = {name: value for name, value in self.values().items() if name not in _EXPORTING}
        for name, value in given.items():
            with self.noting(name):
                normalised(Search.model_validate({name: value}).where)
        if "book" in given and not self.mistakes:
            with self.noting("book"):
                self.desk.series.require_known(given["book"])
        return {"sort": "number"} | given if "book" in given else given


@router.get("/puzzles")
def browse(request: Request, desk: TheDesk) -> Response:
    form = SearchForm(desk, query := request.query_params)
    if "" in query.values():  # An address to share has no empty fields.
        filled = {name: list(filter(None, texts)) for name, texts in form.typed.items()}
        if filled.get("format") == ["csv"] and not filled.get("limit"):
            del filled["format"]
        return RedirectResponse(address("/puzzles", **filled), 303)
    return _search_page(request, form)


@router.get("/export", dependencies=[exporting_turn])
def export(request: Request, desk: TheDesk) -> Response:
    form = SearchForm(desk, request.query_params)
    keys = form.values() | form.search()
    if not form.mistakes:
        with form.noting():
            return temporary(partial(searching.export, desk.press, Export.model_validate(keys)))
    return _search_page(request, form)


@router.get("/puzzles/{key}", dependencies=[rating_turn])
def puzzle(request: Request, desk: TheDesk, key: str) -> Response:
    """With a place in a book, the puzzle is shown as it is printed there."""
    found, form = stored_puzzle(desk.press, key), SearchForm(desk, request.query_params)
    place = {name: form.text(name) for name in ("book", "volume", "number") if form.text(name)}
    with form.noting():
        printed = searching.printed_puzzle(desk.press, Search.model_validate(place))
        found = printed if printed and printed.record.id == found.record.id else found
    record, layout = found.record, layout_of(found.record)
    walk = Walk(layout, record.puzzle, partial(address, f"/puzzles/{record.id}", **place), request)
    link = as_link(record) if layout.is_one_grid else None
    return render(
        request, "puzzle.html", found=found, puzzle=record, link=link, walk=walk, place=place
    )


def _search_page(request: Request, form: SearchForm) -> Response:
    desk, search, page = form.desk, form.search(), None
    is_exporting = request.url.path == "/export"
    # The form always names a format, and its limit is for the export.
    limit = _A_PAGE if "format" in form.typed or is_exporting else form.text("limit") or _A_PAGE
    if not form.mistakes.keys() - _EXPORTING.keys():
        with form.noting():
            query = Paging.model_validate(search | {"limit": limit, "cursor": form.text("cursor")})
            if not is_exporting and (found := searching.printed_puzzle(desk.press, query)):
                place = {"book": found.book, "volume": found.volume, "number": found.number}
                return RedirectResponse(address(f"/puzzles/{found.record.id}", **place), 303)
            page = searching.page_of(desk.press, query)
    kept = {name: texts for name, texts in form.typed.items() if name in form.FIELDS and any(texts)}
    return render(
        request,
        "puzzles.html",
        form.status,
        form=form,
        page=page,
        is_filtered=bool(search),
        here=partial(address, "/puzzles", **kept),
        names=desk.series.names(),
    )
