"""The producer's part in a bulk job: it copies in and out whatever the workers cannot reach."""

import zlib
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from pipeline.errors import PressError
from pipeline.formats.answers import warn_of
from pipeline.formats.delivery import Delivery
from pipeline.formats.sources import open_bytes, source_name
from pipeline.jobs.actions.shared.blocks import ending_at_error
from pipeline.jobs.actions.shared.plan import BulkCheckpoint, BulkSettings, Position
from pipeline.jobs.actions.shared.scratch import Scratch
from pipeline.store.job_transaction import JobRow, JobState

if TYPE_CHECKING:
    from pipeline.jobs.actions.shared.bulk import BulkAction
    from pipeline.jobs.producer import Producer


class Copier:
    def __init__(
        self,
        action: "BulkAction[Any]",
        producer: "Producer",
        scratch: Scratch,
        delivery: Delivery | None,
    ) -> None:
        self._action, self._producer, self._scratch = action, producer, scratch
        self._settings: BulkSettings = action.settings(producer.job)
        self._delivery, self._kept = delivery, action.kept_parts(scratch, self._settings)
        self._blocks: Iterator[bytes] | None = None
        self._count = self._checksum = 0
        if delivery and action.checkpoint(producer.job).output is None:
            # If the job dies while it writes its first answer, it must know where that began.
            self._save(output=delivery.position)

    def copy(self, row: JobRow) -> bool:
        """Copies a block in or a part out, if it is time to. Tells whether it did anything."""
        saved = self._action.checkpoint(row)
        if row.state != JobState.RUNNING:
            self._show_problems(saved)
            return False
        copied_in = self._copy_in(saved)
        if self._settings.out_place is not None:
            return copied_in
        if saved.delivered.parts < saved.collected.parts:
            self._copy_out(saved.delivered.parts)
        elif row.total is not None:
            self._finish(saved)
        else:
            return copied_in
        return True

    def _copy_in(self, saved: BulkCheckpoint) -> bool:
        """The next block is copied once the last has a batch, so the workers set the pace."""
        if self._settings.files or saved.has_all_blocks or saved.planned.block != saved.blocks:
            return False
        if self._blocks is None:
            self._blocks = ending_at_error(self._all_blocks())
            self._catch_up(self._blocks, saved)
        elif (block := next(self._blocks, None)) is None:
            self._save(has_all_blocks=True)
            return True
        else:
            self._take(block, saved)
        self._save(blocks=self._count, copied=[self._count, self._checksum])
        return True

    def _catch_up(self, blocks: Iterator[bytes], saved: BulkCheckpoint) -> None:
        """Reads the input as far as it was read before, and copies again any dropped blocks."""
        for block in islice(blocks, saved.copied[0]):
            self._take(block, saved)
        if [self._count, self._checksum] != saved.copied:
            raise PressError(f"The input is not the one that job {self._producer.job.id} began on.")

    def _take(self, block: bytes, saved: BulkCheckpoint) -> None:
        if self._count >= saved.blocks:
            place = self._scratch.place(Position(block=self._count).block_name)
            self._scratch.storage.write(place, block)
        self._count, self._checksum = self._count + 1, zlib.crc32(block, self._checksum)

    def _all_blocks(self) -> Iterator[bytes]:
        cutter = self._settings.cutter()
        for name, shown in zip(self._settings.inputs, self._settings.names, strict=True):
            with open_bytes(name) as stream:
                yield from cutter.cut(stream, source_name(shown))

    def _copy_out(self, number: int) -> None:
        after, problems = self._kept.read_notes(number)
        warn_of(problems)
        if self._delivery:
            with self._scratch.storage.reading(self._kept.part(number)) as part:
                self._delivery.write_all(part)
        self._save(delivered=after, output=self._delivery and self._delivery.position)
        self._kept.remove(number)

    def _finish(self, saved: BulkCheckpoint) -> None:
        if self._delivery and not saved.is_written:
            self._delivery.finish()
        self._action.finish_as_producer(self._producer, self._scratch)
        if self._delivery:
            self._delivery.remove_spool()

    def _show_problems(self, saved: BulkCheckpoint) -> None:
        """Shows at the end the bad records of a job whose output the workers write."""
        if saved.report:
            with self._scratch.storage.reading(saved.report) as report:
                warn_of(line.decode().removesuffix("\n") for line in report)
        elif self._settings.out_place is not None and not saved.is_written:
            warn_of(self._kept.problems(saved.collected.parts))

    def _save(self, **changes: Any) -> None:
        self._producer.change(lambda job: self._action.save(job, **changes))
