"""Answers with files, each under its true type."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from pipeline.press.downloads import Download

MEDIA_TYPES = {
    "csv": "text/csv",
    "fpuzzles": "text/plain",
    "ipuz": "application/json",
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "opensudoku": "application/xml",
    "pdf": "application/pdf",
    "png": "image/png",
    "po": "text/x-gettext-translation",
    "sdm": "text/plain",
    "svg": "image/svg+xml",
    "toml": "application/toml",
    "txt": "text/plain",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
    "bin": "application/octet-stream",
}


def file_of(*extensions: str) -> dict[str, Any]:
    """Gives the options by which a route declares that it answers with a file."""
    binary = {"schema": {"type": "string", "format": "binary"}}
    content = {MEDIA_TYPES[extension]: binary for extension in extensions}
    return {
        "response_class": FileResponse,
        "responses": {200: {"description": "The file.", "content": content}},
    }


def download(file: Download, after: BackgroundTask | None = None) -> FileResponse:
    media_type = MEDIA_TYPES[PurePath(file.name).suffix[1:]]
    return FileResponse(file.path, filename=file.name, media_type=media_type, background=after)


def temporary(write: Callable[[Path], Download]) -> FileResponse:
    """`write` is given a folder, which is removed once its file has been sent."""
    folder = Path(tempfile.mkdtemp())
    try:
        return download(write(folder), BackgroundTask(shutil.rmtree, folder))
    except BaseException:
        shutil.rmtree(folder)
        raise


def download_of(data: bytes, name: str) -> FileResponse:
    def write(folder: Path) -> Download:
        (folder / "file").write_bytes(data)
        return Download(folder / "file", name)

    return temporary(write)


def picture(png: bytes) -> Response:
    return Response(png, media_type="image/png", headers={"Cache-Control": "private, max-age=600"})
