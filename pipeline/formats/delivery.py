"""Takes a job's answers to where the user wants them, in a way that a resumed job can continue."""

import secrets
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, BinaryIO, Self

from pipeline.errors import BadInput, PressError
from pipeline.formats.outputs import Output, bodies_in, write_output
from pipeline.formats.resumable import (
    OutputPosition,
    RequireOwner,
    ResumableOutput,
    Spool,
    position_of,
)
from pipeline.formats.tabular import Format, View
from pipeline.storage import is_url


def spool_for(output: Output) -> str | None:
    """Names a file to gather the answers in, unless they can be appended to a stream.

    A file or a folder must appear whole, and Parquet cannot be continued once it is cut off.
    """
    if output.name is None and output.form is not Format.PARQUET:
        return None
    is_local = output.name and not is_url(output.name)
    folder = Path(str(output.name)).parent if is_local else Path(tempfile.gettempdir())
    return str(folder / f".sudoku-press-{secrets.token_hex(8)}.partial")


def _start_in(stream: BinaryIO, saved: OutputPosition | None) -> OutputPosition:
    """Finds where the answers begin in a stream, which an earlier run may have begun to write."""
    now, before = position_of(stream), saved and saved.get("stream")
    return before if before and before["file"] == now["file"] else now


class Delivery:
    """`saved` is the `position` that the job last noted, or None if it has noted none."""

    def __init__(
        self,
        output: Output,
        view: View[Any],
        stream: BinaryIO | None,
        spool: str | None,
        saved: OutputPosition | None,
        require_owner: RequireOwner,
        *,
        needs_header: bool = False,
    ) -> None:
        self._header = view.header(output.form) if needs_header and not spool else b""
        self._output, self._view, self._stream = output, view, stream
        self._spool, self._files = Path(spool) if spool else None, ExitStack()
        self._require_owner = require_owner
        self._file: ResumableOutput | Spool | None = None
        if not self._spool:
            assert stream
            self._file = ResumableOutput(stream, saved, require_owner)
        elif saved and saved["size"]:
            self._file = self._open_spool(saved["size"])
        self._start = _start_in(stream, saved) if stream and spool and not output.name else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._files.close()
        if isinstance(error, BadInput):
            self.remove_spool()

    @property
    def position(self) -> OutputPosition:
        position: OutputPosition = self._file.position if self._file else {"file": None, "size": 0}
        return {**position, "stream": self._start} if self._start else position

    def write(self, body: bytes) -> None:
        self._require_owner()
        self._write([body])

    def write_all(self, file: IO[bytes]) -> None:
        """Writes the bodies that a file holds end to end."""
        self._require_owner()
        self._write(bodies_in(file, self._output.form))

    def finish(self) -> None:
        """Writes the output from the spool. It may be called again until that is removed."""
        if not self._spool:
            return
        self.write(b"")  # This drops anything beyond the position.
        with self._spool.open("rb") as file:
            bodies = bodies_in(file, self._output.form)
            if not self._stream or not self._start:
                write_output(self._output, None, self._view, bodies)
                return
            rest = ResumableOutput(self._stream, self._start, self._require_owner)
            with tempfile.TemporaryFile() as whole:
                write_output(self._output, whole, self._view, bodies)
                whole.seek(0)
                shutil.copyfileobj(whole, rest)

    def remove_spool(self) -> None:
        if self._spool:
            self._spool.unlink(missing_ok=True)

    def _write(self, bodies: Iterable[bytes]) -> None:
        """The header goes with the first answer, so an input that is refused prints nothing."""
        for body in bodies:
            self._file = self._file or self._open_spool(0)
            self._file.write(self._header + body)
            self._header = b""

    def _open_spool(self, size: int) -> Spool:
        path = self._spool
        assert path
        if size and (not path.exists() or path.stat().st_size < size):
            raise PressError(f"{path} has lost the answers so far. Run the command again.")
        path.parent.mkdir(parents=True, exist_ok=True)
        return Spool(self._files.enter_context(path.open("ab", 0)), size, self._require_owner)
