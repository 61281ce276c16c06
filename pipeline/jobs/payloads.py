"""How puzzles travel in a batch's row, from the producer or from one stage to the next."""

import json
from dataclasses import asdict
from typing import Any

from pipeline.kinds import kind_named
from pipeline.model.grid import Grids
from pipeline.model.layout import cage_from


def encode(items: object) -> bytes:
    return json.dumps(items, default=asdict, check_circular=False).encode()


def decode(payload: bytes | str) -> Any:
    """Tuples come back as lists. The only objects in a payload are cages."""
    return json.loads(payload, object_hook=cage_from)


def notes_of(grids: Grids) -> dict[str, Any]:
    """Gives what a batch must note beside the grids' bytes: their kind, and any own layouts."""
    own = [(layout.regions, layout.cages) for layout in grids.own_layouts]
    return {"kind": grids.layout.kind} | ({"layouts": encode(own).decode()} if own else {})


def grids_from(notes: dict[str, Any], payload: bytes) -> Grids:
    kind = kind_named(notes["kind"])
    own = tuple(kind.layout_with(*parts) for parts in decode(notes.get("layouts", "[]")))
    return Grids(kind.layout, payload, own)
