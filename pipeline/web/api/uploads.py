"""The routes that take files, and that work on a file of puzzles."""

from dataclasses import dataclass
from typing import Any

from fastapi import UploadFile
from starlette.responses import FileResponse

from pipeline.model.records import Job
from pipeline.web.api.common import Token, router_for
from pipeline.web.desk import TheDesk
from pipeline.web.limits import rating_turn
from pipeline.web.responses import MEDIA_TYPES, file_of
from pipeline.web.schemas import FileOrder


@dataclass(frozen=True)
class Upload:
    """A file that the desk keeps."""

    id: str


router = router_for("Uploads")


@router.post("/uploads", status_code=201)
def upload(desk: TheDesk, file: UploadFile) -> Upload:
    """Keeps a logo, art, a font, a theme, a spec or a file of puzzles, and gives its id."""
    return Upload(desk.uploads.add(file.filename or "", file.file))


@router.get("/uploads/{id}", **file_of("bin"))
def uploaded(desk: TheDesk, id: str) -> FileResponse:
    """Returns an upload under its id, which is the name that a spec file has for it."""
    return FileResponse(desk.uploads.path(id), filename=id, media_type=MEDIA_TYPES["bin"])


@router.get("/uploads/{id}/keys")
def keys(desk: TheDesk, id: str) -> dict[str, Any]:
    """Reads an uploaded spec file, and returns its keys, ready to post as a book or a feed."""
    return desk.uploads.spec_in(id)


@router.post("/files", status_code=202, dependencies=[rating_turn])
def read_file(desk: TheDesk, body: FileOrder, token: Token = None) -> Job:
    """Starts a job that imports, solves or rates an uploaded file. The job then has a report."""
    return desk.read_file(body, token)
