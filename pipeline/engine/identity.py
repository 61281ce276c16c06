"""A puzzle's id is the same for all its disguises, on every machine and in every release."""

from base64 import b32encode
from collections.abc import Iterable
from hashlib import blake2b

from pipeline.engine import kernel
from pipeline.model.grid import Grids

_ID_BYTES = 10
ID_LENGTH = 16

# Crockford's base 32 has no I, L, O or U, so an id can be typed from a printed page.
_TO_CROCKFORD = bytes.maketrans(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", b"0123456789ABCDEFGHJKMNPQRSTVWXYZ"
)


def as_id(digest: bytes) -> str:
    return b32encode(digest).translate(_TO_CROCKFORD).decode()


def puzzle_ids(puzzles: Grids) -> list[str]:
    return ids_of_forms(puzzles.layout.kind, kernel.canonical_forms(puzzles))


def ids_of_forms(kind: str, forms: Iterable[bytes]) -> list[str]:
    prefix = f"{kind}:".encode()
    text = as_id(
        b"".join([blake2b(prefix + form, digest_size=_ID_BYTES).digest() for form in forms])
    )
    return [text[start : start + ID_LENGTH] for start in range(0, len(text), ID_LENGTH)]
