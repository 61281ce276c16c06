"""Renders the templates, which escape everything that they show."""

from datetime import date, timedelta
from pathlib import Path
from typing import Any

from fastapi import Request
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse

from pipeline.kinds import KINDS, layout_of
from pipeline.model.steps import Technique
from pipeline.press.service import shortfall
from pipeline.press.uploads import MOST_PIXELS, plain_name
from pipeline.web.boards import board_svg
from pipeline.web.forms.filters import KIND_NAMES, LEVELS, TECHNIQUES
from pipeline.web.limits import LARGEST_UPLOAD
from pipeline.web.pages.addresses import address
from pipeline.web.wording import edition_words, for_page, trim_name, with_plain_editions


def _long_date(day: str | date) -> str:
    day = date.fromisoformat(str(day))
    return f"{day.day} {day:%B %Y}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "grouped": lambda number: f"{round(number):,}",
    "counted": lambda number, noun: f"{number:,} {noun}{'s' * (number != 1)}",
    "duration": lambda seconds: str(timedelta(seconds=round(seconds))).removeprefix("0:"),
    "caption": lambda technique: Technique(technique).caption,
    "long_date": _long_date,
    "edition_words": edition_words,
    "with_plain_editions": with_plain_editions,
    "for_page": for_page,
    "plain_name": plain_name,
    "trim_name": trim_name,
}
_TEMPLATES.globals |= {
    "KINDS": KINDS,
    "KIND_NAMES": KIND_NAMES,
    "LARGEST_UPLOAD": LARGEST_UPLOAD,
    "LEVELS": LEVELS,
    "MOST_PIXELS": MOST_PIXELS,
    "TECHNIQUES": TECHNIQUES,
    "address": address,
    "board_svg": board_svg,
    "layout_of": layout_of,
    "shortfall": shortfall,
}


def render(request: Request, name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    text = _TEMPLATES.get_template(name).render({"path": request.url.path} | values)
    # Back can show the answer to a form only if the browser may keep it.
    keeping = "private, no-cache" if request.method == "POST" else "no-store"
    return HTMLResponse(text, status, {"Cache-Control": keeping})
