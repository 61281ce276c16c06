"""Gathers what a desk needs beyond a `Press`."""

from pathlib import Path

from pipeline.jobs.backend import Backend
from pipeline.press.background import BackgroundJobs
from pipeline.press.downloads import Downloads
from pipeline.press.previews import Previews
from pipeline.press.series import SeriesList
from pipeline.press.uploads import Uploads


class Workbench:
    def __init__(self, backend: Backend, folder: Path) -> None:
        store = backend.store(create=True)
        self.jobs = BackgroundJobs(backend, folder)
        self.uploads = Uploads(folder / "uploads")
        self.series = SeriesList(store)
        self.downloads = Downloads(store)
        self.previews = Previews(store)
