"""A recipe is a digest of all that some files are made from. If it is unchanged, so are they."""

from collections.abc import Set
from functools import cache
from hashlib import sha256
from pathlib import Path

from pipeline.publishing.spec import FILE_KEYS, Spec


def digest_of_spec(spec: Spec, but: Set[str]) -> str:
    """Covers the keys, the user's own files and the typesetting code."""
    keys = spec.model_dump_json(exclude={"seed", *FILE_KEYS, *but})
    digest = sha256(_typesetting_code() + keys.encode())
    for key, path in spec.files.items():
        digest.update(key.encode() + path.read_bytes())
    return digest.hexdigest()


def recipe_of(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()


@cache
def _typesetting_code() -> bytes:
    """It is hashed so that a release that changes it, or its phrases, makes the files again."""
    paths = (
        path
        for folder in ("figures", "kinds", "publishing")
        for pattern in ("*.py", "*.po")
        for path in (Path(__file__).parents[1] / folder).rglob(pattern)
    )
    return b"".join(path.read_bytes() for path in sorted(paths))
