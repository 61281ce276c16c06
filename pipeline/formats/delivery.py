"""Takes a job's answers to where the user wants them, in a way that a resumed job can continue."""

import os
import secrets
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, BinaryIO, Self

from pipeline.errors import BadInput, PressError
from pipeline.formats.outputs import Output, bodies_in, write_output
from pipeline.formats.resumable import OutputPosition, ResumableOutput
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


class Delivery:
    """`saved` is the `position` that the job last noted, or None if it has noted none."""

    def __init__(
        self,
        output: Output,
        view: View[Any],
        stream: BinaryIO | None,
        spool: str | None,
        saved: OutputPosition | None,
        *,
        needs_header: bool = False,
    ) -> None:
        self._header = view.header(output.form) if needs_header and not spool else b""
        self._output, self._view, self._stream = output, view, stream
        self._spool, self._files = Path(spool) if spool else None, ExitStack()
        if self._spool:
            self._file = ResumableOutput(self._reopened(self._spool, saved["size"] if saved else 0))
        else:
            assert stream
            self._file = ResumableOutput(stream, saved)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._files.close()
        if isinstance(error, BadInput) or not self.position["size"]:
            self.remove_spool()

    @property
    def position(self) -> OutputPosition:
        return self._file.position

    def write(self, body: bytes) -> None:
        """The header goes with the first answer, so an input that is refused prints nothing."""
        self._file.write(self._header + body)
        self._header = b""

    def write_all(self, file: IO[bytes]) -> None:
        """Writes the bodies that a file holds end to end."""
        for body in bodies_in(file, self._output.form):
            self.write(body)

    def finish(self) -> None:
        """Writes the output from the spool. It may be called again until that is removed."""
        if self._spool:
            with self._spool.open("rb") as file:
                bodies = bodies_in(file, self._output.form)
                write_output(self._output, self._stream, self._view, bodies)

    def remove_spool(self) -> None:
        if self._spool:
            self._spool.unlink(missing_ok=True)

    def _reopened(self, spool: Path, size: int) -> BinaryIO:
        if size and (not spool.exists() or spool.stat().st_size < size):
            raise PressError(f"{spool} has lost the answers so far. Run the command again.")
        spool.parent.mkdir(parents=True, exist_ok=True)
        file = self._files.enter_context(spool.open("ab"))
        os.truncate(file.fileno(), size)
        return file
