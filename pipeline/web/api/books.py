"""The routes that preview and build books and feeds."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Body, Query, Response
from starlette.responses import FileResponse

from pipeline.errors import PressError
from pipeline.kinds import KINDS
from pipeline.model.records import Job
from pipeline.press import books
from pipeline.press.downloads import file_name
from pipeline.press.previews import Part, theme_sample
from pipeline.web.api.common import Token, router_for
from pipeline.web.desk import Desk, TheDesk
from pipeline.web.limits import typesetting_turn
from pipeline.web.responses import download_of, file_of, picture
from pipeline.web.schemas import BookOrder, FeedOrder, Number

# A spec is validated by the desk, which alone can find its files. `description.py` declares it.
Keys = Annotated[dict[str, Any], Body()]


@dataclass(frozen=True)
class Estimate:
    """What a volume will be like."""

    pages: int
    puzzles: int
    spine: float
    print_cost: float | None
    is_exact: bool
    has_stand_ins: bool
    obstacle: str | None
    consequences: list[str]
    notices: list[str]
    parts: list[Part]
    front: str
    pictures: dict[int, str]


@dataclass(frozen=True)
class PrinterChoices:
    """What a printer offers in one binding."""

    printer: str
    binding: str
    trims: list[str]
    custom_trims: tuple[str, str] | None


@dataclass(frozen=True)
class Choices:
    """The values that a spec may have."""

    kinds: dict[str, list[str]]
    themes: dict[str, str]
    languages: list[str]
    printers: list[PrinterChoices]


router = router_for("Books and feeds")


def spec_file(desk: Desk, order: BookOrder | FeedOrder) -> FileResponse:
    keys = desk.uploads.with_ids(order.as_keys())
    return download_of(books.as_toml(keys), file_name(order.title, "spec.toml"))


@router.get("/choices")
def choices() -> Choices:
    """Lists the kinds with their levels, the themes, the languages and the printers' trims."""
    return Choices(
        kinds={name: list(kind.levels) for name, kind in KINDS.items()},
        themes={name: books.theme_of(name).about for name in books.THEMES},
        languages=list(books.LANGUAGES),
        printers=[
            PrinterChoices(printer, binding, list(rules.trims), rules.custom_trims)
            for (printer, binding), rules in books.BINDINGS.items()
        ],
    )


@router.post("/books/preview", dependencies=[typesetting_turn])
def estimate(
    desk: TheDesk,
    body: Keys,
    page: Annotated[int | None, Query(ge=0)] = None,
    volume: Number = 1,
) -> Estimate:
    """Works out a book's page count and cost, and draws two of its pages. Nothing is stored."""
    order, obstacle = desk.validated(BookOrder, body), None
    shown = desk.previews.book(order, volume, page)
    try:
        desk.previews.require_reservable(order, order.replace)
    except PressError as error:
        obstacle = desk.words(str(error))
    return Estimate(
        pages=shown.pages,
        puzzles=shown.puzzles,
        spine=shown.spine,
        print_cost=shown.print_cost,
        is_exact=shown.is_exact,
        has_stand_ins=shown.has_stand_ins,
        obstacle=obstacle,
        consequences=[] if obstacle else desk.consequences(order),
        notices=list(map(desk.words, shown.notices)),
        parts=shown.opening.parts,
        front=desk.keep_picture(shown.front),
        pictures={n: desk.keep_picture(png) for n, png in shown.opening.pictures.items()},
    )


@router.post("/books", status_code=202, dependencies=[typesetting_turn])
def build(desk: TheDesk, body: Keys, token: Token = None) -> Job:
    """Starts a job that builds a book or a series, or more volumes or another edition of one."""
    return desk.build(desk.validated(BookOrder, body), token)


@router.post("/books/spec", **file_of("toml"))
def book_spec(desk: TheDesk, body: Keys) -> FileResponse:
    """Returns a book's keys as a spec file, which the command line builds too."""
    return spec_file(desk, desk.validated(BookOrder, body))


@router.post("/feeds/preview", dependencies=[typesetting_turn], **file_of("png"))
def panel(desk: TheDesk, body: Keys) -> Response:
    """Draws the panel of a feed's first day, with stand-ins for its puzzles."""
    return picture(desk.previews.feed(desk.validated(FeedOrder, body)))


@router.post("/feeds", status_code=202, dependencies=[typesetting_turn])
def feed(desk: TheDesk, body: Keys, token: Token = None) -> Job:
    """Starts a job that makes and publishes a puzzle for each date. A date keeps its puzzle."""
    return desk.feed(desk.validated(FeedOrder, body), token)


@router.post("/feeds/spec", **file_of("toml"))
def feed_spec(desk: TheDesk, body: Keys) -> FileResponse:
    """Returns a feed's keys as a spec file."""
    return spec_file(desk, desk.validated(FeedOrder, body))


@router.get("/pictures/{key}.png", **file_of("png"))
def preview_picture(desk: TheDesk, key: str) -> Response:
    """Returns a picture of a recent preview."""
    return picture(desk.picture(key))


@router.get("/themes/{theme}.png", dependencies=[typesetting_turn], **file_of("png"))
def thumbnail(theme: str) -> Response:
    """Returns the front cover of a sample book in a theme."""
    return picture(theme_sample(books.theme_file(theme).stem))


@router.get("/themes/{theme}.toml", **file_of("toml"))
def theme_file(theme: str) -> FileResponse:
    """Returns a theme's file, which you can change and upload as your own."""
    file = books.theme_file(theme)
    return download_of(file.read_bytes(), file.name)


@router.get("/phrases/{language}.po", **file_of("po"))
def phrases(language: str) -> FileResponse:
    """Returns every phrase that books print in a language, to reword or to translate."""
    return download_of(books.phrase_file(language), file_name("phrases", f"{language}.po"))
