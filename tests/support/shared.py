"""Shared storage as a test sees it, through none of the product's code."""

import posixpath

from fsspec.implementations.local import LocalFileSystem


class Shared:
    def __init__(self, root, files=None):
        self.root, self._files = str(root), files or LocalFileSystem(auto_mkdir=True)

    def __truediv__(self, name):
        return f"{self.root}/{name}"

    def write(self, name, data):
        self._files.pipe_file(self / name, data)
        return self / name

    def read(self, name):
        return self._files.cat_file(self / name)

    def names(self, folder=""):
        """Lists every file beneath a folder, hidden ones too."""
        top = self._files._strip_protocol(self / folder)
        return sorted(posixpath.relpath(path, top) for path in self._files.find(top))

    def joined_parts(self, folder):
        parts = [name for name in self.names(folder) if name.startswith("part-")]
        assert [int(name[5:11]) for name in parts] == list(range(len(parts)))
        return b"".join(self.read(f"{folder}/{name}") for name in parts)
