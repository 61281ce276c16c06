"""Serves the form that orders puzzles for the stock."""

import re

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from pipeline.web.desk import TheDesk
from pipeline.web.forms.fields import Choice, Field, Whole
from pipeline.web.forms.filters import KIND_NAMES, LEVELS, NARROWING, SYMMETRIES, TECHNIQUE_LISTS
from pipeline.web.forms.form import Form, Location, Posted
from pipeline.web.rendering import render
from pipeline.web.schemas import Ordered

_FIELDS: dict[str, Field] = {
    **{name: Whole(label, "0") for name, label in LEVELS.items()},
    **NARROWING,
    "kind": Choice("Kind", choices=KIND_NAMES),
    "symmetry": Choice("Symmetry", choices=SYMMETRIES),
    **TECHNIQUE_LISTS,
    "seed": Whole("Seed", "random"),
}

router = APIRouter()


class OrderForm(Form):
    FIELDS = _FIELDS
    BLAMED = {"Unknown kind": "kind", "Unknown symmetry": "symmetry", "Unknown technique": "needs"}

    def place(self, location: Location, message: str) -> tuple[str, str]:
        if location[:1] == ("levels",):
            return str(location[1]), message
        if found := re.match(r"Cannot make [\d,]+ (\w+):", message):
            return found[1], message
        if message.startswith("an order may"):
            return next(level for level in LEVELS if self.text(level).strip("0")), message
        return super().place(location, message)


@router.get("/order")
def order_form(request: Request, desk: TheDesk) -> Response:
    return render(request, "order.html", form=OrderForm(desk))


@router.post("/order")
def order(request: Request, desk: TheDesk, sent: Posted) -> Response:
    form = OrderForm(desk, sent)
    options = form.values()
    levels = {level: count for level in LEVELS if (count := options.pop(level, 0))}
    if not levels:
        form.refuse("easy", "Give at least one level a count of puzzles.", 400)
    else:
        with form.noting():
            job = desk.order(Ordered.model_validate(options | {"levels": levels}), form.sent_token)
            return RedirectResponse(f"/jobs/{job.id}", 303)
    return render(request, "order.html", form.status, form=form)
