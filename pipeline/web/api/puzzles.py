"""The routes that find, check, export and order puzzles."""

from dataclasses import make_dataclass
from functools import partial
from typing import Annotated, get_args

from fastapi import Query
from starlette.responses import FileResponse

import pipeline
from pipeline.formats.lines import as_line
from pipeline.model.records import Explanation, Job, Provenance, Puzzle, Stock, values_of
from pipeline.web import checking, searching
from pipeline.web.api.common import Items, Token, fields_of, router_for
from pipeline.web.desk import TheDesk
from pipeline.web.limits import exporting_turn, rating_turn
from pipeline.web.responses import file_of, temporary
from pipeline.web.schemas import Export, Extension, Ordered, Paging, Pasted

StoredPuzzle = make_dataclass(
    "StoredPuzzle",
    fields_of(Provenance, without="record"),
    bases=(Puzzle,),
    namespace={"__doc__": "A puzzle's record, with its origin and where it was printed."},
    frozen=True,
    kw_only=True,
)

router = router_for("Puzzles")


@router.get("/stock")
def stock(desk: TheDesk) -> Items[Stock]:
    """Counts the stock of each level, used and unused."""
    return Items(desk.press.stats())


@router.get("/puzzles")
def puzzles(desk: TheDesk, query: Annotated[Paging, Query()]) -> searching.PuzzlePage:
    """Lists the stored puzzles that meet every filter. For more, give `next` as `cursor`."""
    return searching.page_of(desk.press, query)


@router.get("/puzzles/{id}", response_model=StoredPuzzle)
def puzzle(desk: TheDesk, id: str) -> object:
    """Returns one puzzle, with its origin and where it was printed."""
    found = values_of(checking.stored_puzzle(desk.press, id))
    return StoredPuzzle(**values_of(found.pop("record")), **found)


@router.get("/puzzles/{id}/steps", dependencies=[rating_turn])
def steps(desk: TheDesk, id: str) -> Explanation:
    """Explains a stored puzzle's solution, step by step."""
    record = checking.stored_puzzle(desk.press, id).record
    return pipeline.explain(as_line(record), kind=record.kind)


@router.get("/export", dependencies=[exporting_turn], **file_of(*get_args(Extension)))
def export(desk: TheDesk, query: Annotated[Export, Query()]) -> FileResponse:
    """Returns the matching puzzles as a file, or one puzzle or its solution as a picture."""
    return temporary(partial(searching.export, desk.press, query))


@router.post("/check", dependencies=[rating_turn])
def check(desk: TheDesk, body: Pasted) -> checking.Checked:
    """Checks and rates any puzzle, and finds it, or the printed one that it is a bad copy of."""
    return checking.check(desk.press, body)


@router.post("/check/steps", dependencies=[rating_turn])
def steps_of_pasted(desk: TheDesk, body: Pasted) -> Explanation:
    """Explains the solution of any puzzle, step by step. Nothing is stored."""
    checked = checking.check(desk.press, body)
    return pipeline.explain(checked.line, kind=checked.kind)


@router.post("/orders", status_code=202)
def order(desk: TheDesk, body: Ordered, token: Token = None) -> Job:
    """Starts a job that stores so many new puzzles of each level."""
    return desk.order(body, token)
