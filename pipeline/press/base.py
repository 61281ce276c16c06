"""Opens and closes what a `Press` works with: the database, the broker and the shared storage."""

import os
from typing import Self

from pipeline.errors import PressError
from pipeline.jobs.backend import Backend


class Connected:
    def __init__(
        self,
        db: str | os.PathLike[str] | None = None,
        *,
        broker: str | None = None,
        threads: int | None = None,
        shared: str | os.PathLike[str] | None = None,
    ) -> None:
        self._backend = Backend(db, broker, threads, shared)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._backend.close()

    def _require_workers_for(self, detach: bool) -> None:
        if detach and not self._backend.broker:
            raise PressError("Only a job on workers can be detached: give a broker.")
