"""Things that stand between the program and its servers, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from tests.support.servers import free_port, listens, wait_for


class Proxy:
    """Forwards TCP to a port. It can go silent as a real one does, with every socket left open."""

    def __init__(self, target: int) -> None:
        self.target, self._era, self._sockets = target, 0, list[socket.socket]()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def before(self, url: str) -> str:
        return url.replace(f":{self.target}/", f":{self.port}/")

    def go_silent(self) -> None:
        """The connections that are open pass nothing more, not even their end. New ones work."""
        self._era += 1

    def stop(self) -> None:
        for each in [self._listener, *self._sockets]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    server = socket.create_connection(("127.0.0.1", self.target))
                except OSError:
                    client.close()
                    continue
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(
                        target=self._pass, args=(*ends, self._era), daemon=True
                    ).start()

    def _pass(self, source: socket.socket, sink: socket.socket, era: int) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if era == self._era:
                    sink.sendall(data)
        if era == self._era:
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)
        source.close()
        self._sockets.remove(source)


def pgbouncer_program() -> str | None:
    return shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


class PgBouncer:
    """It has its default settings, except that it pools by transaction and takes turns."""

    def __init__(self, target: int) -> None:
        self.target, self.port = target, free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="press-pgbouncer-"))
        self.folder.chmod(0o755)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={target} user=press\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
        )
        self.process = subprocess.Popen(
            [str(pgbouncer_program()), "--quiet", self.folder / "pgbouncer.ini"],
            user="postgres" if os.geteuid() == 0 else None,  # It refuses to run as root.
        )
        wait_for(lambda: listens(self.port), "PgBouncer")

    def before(self, url: str) -> str:
        return url.replace(f":{self.target}/", f":{self.port}/")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder)
