"""A puzzle's id is the same for all its disguises, on every machine and in every release."""

from base64 import b32encode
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
    prefix = f"{puzzles.layout.kind}:".encode()
    digests = b"".join(
        blake2b(prefix + form, digest_size=_ID_BYTES).digest()
        for form in kernel.canonical_forms(puzzles)
    )
    text = as_id(digests)
    return [text[start : start + ID_LENGTH] for start in range(0, len(text), ID_LENGTH)]
