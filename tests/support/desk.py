"""A real `sudoku-press serve`, on a free port of loopback."""

import re
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

from tests.support.pages import Page
from tests.support.servers import PROGRAM, wait_for


class RunningDesk:
    def __init__(
        self, folder: Path, *options: str, launch: Callable[..., Any] = subprocess.Popen
    ) -> None:
        self._launch = launch
        self.folder, self.options, self.log = folder, options, folder / "desk.log"
        self.start()

    def start(self) -> None:
        with self.log.open("w") as log:
            command = [PROGRAM, "serve", "--port=0", *self.options]
            self.process = self._launch(command, cwd=self.folder, stderr=log)
        self.url = wait_for(lambda: re.search(r"http://\S+\d", self.log.read_text()), "the desk")[0]
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def stop(self, how: int = signal.SIGTERM) -> None:
        self.http.close()
        self.process.send_signal(how)
        self.process.wait(20)
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    def get(self, path: str, **query: Any) -> Any:
        return self.http.get(f"/api/{path}", params=query).raise_for_status().json()

    def post(self, path: str, **body: Any) -> Any:
        return self.http.post(f"/api/{path}", json=body).raise_for_status().json()

    def upload(self, name: str, data: bytes) -> str:
        answer = self.http.post("/api/uploads", files={"file": (name, data)})
        return str(answer.raise_for_status().json()["id"])

    def open(self, path: str, **query: Any) -> Page:
        return Page(self.http, self.http.get(path, params=query or None, follow_redirects=True))

    def ended(self, job_id: int) -> Any:
        def look() -> Any:
            job = self.get(f"jobs/{job_id}")
            return job["state"] not in ("running", "waiting") and job

        return wait_for(look, f"job {job_id}")
