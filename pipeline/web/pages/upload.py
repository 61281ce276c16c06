"""Serves the form that takes a file of puzzles, to import, solve or rate."""

from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from pipeline.web.desk import TheDesk
from pipeline.web.forms.fields import Choice, Field, File, Radios
from pipeline.web.forms.filters import KIND_NAMES
from pipeline.web.forms.form import Form, Posted, posted
from pipeline.web.limits import rating_turn
from pipeline.web.rendering import render
from pipeline.web.schemas import FileOrder

_ACTIONS = {
    "catalogue": "Enter them as a back catalogue, so that none is printed again",
    "import": "Add them to the stock",
    "solve": "Solve them",
    "rate": "Rate them",
}

router = APIRouter()


class UploadForm(Form):
    FIELDS = {
        "file": File(
            "File", hint="Text, CSV, Excel, JSON, Parquet or a Sudoku program's own file."
        ),
        "action": Radios("What should be done with its puzzles?", choices=_ACTIONS),
        "published": Field(
            "Where they were printed",
            "Our first books",
            "A table may also have the columns book, volume, number, date and page.",
        ),
        "tag": Field("Tag", hint="A book uses imported puzzles only if a section asks for them."),
        "kind": Choice("Kind", choices={"": "As the file shows"} | KIND_NAMES),
    }
    BLAMED = {"Unknown kind": "kind", "Choose another name": "published", r"^[\w-]+\.\w+": "file"}


@router.get("/upload")
def upload_form(request: Request, desk: TheDesk) -> Response:
    return render(request, "upload.html", form=UploadForm(desk, request.query_params))


@router.post("/upload", dependencies=[posted, rating_turn])
def upload(request: Request, desk: TheDesk, sent: Posted) -> Response:
    form = UploadForm(desk, sent)
    form.keep_uploads()
    values = form.values()
    action = values.setdefault("action", "catalogue")
    if "file" not in values:
        form.refuse("file", "Choose a file.")
    if action == "catalogue" and "published" not in values:
        form.refuse("published", "Name the series that they were printed in.")
    # The fields that the page hides for an action keep their text, which does not count.
    hidden = {"catalogue": (), "import": ("published",)}.get(action, ("published", "tag"))
    keys = {name: value for name, value in values.items() if name not in hidden}
    if not form.mistakes:
        with form.noting():
            order = FileOrder.model_validate(
                keys | {"action": action.replace("catalogue", "import")}
            )
            return RedirectResponse(f"/jobs/{desk.read_file(order, form.sent_token).id}", 303)
    return render(request, "upload.html", form.status, form=form)
