"""Makes pypdf's objects from plain values."""

from functools import lru_cache
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NumberObject,
    PdfObject,
    StreamObject,
)


class _Name(NameObject):
    """A book has the same few names many thousand times, and pypdf is slow to escape one."""

    renumber = lru_cache(1024)(NameObject.renumber)


_KINDS = {str: _Name, int: NumberObject, float: FloatObject}


def object_of(value: Any) -> PdfObject:
    """A `str` becomes a name, so a text must already be a `TextStringObject`."""
    if kind := _KINDS.get(type(value)):
        made: PdfObject = kind(value)
        return made
    if type(value) is dict:
        return dictionary_of(value)
    return ArrayObject(map(object_of, value)) if type(value) is list else value


def dictionary_of(entries: dict[str, Any]) -> DictionaryObject:
    return DictionaryObject({_Name(key): object_of(value) for key, value in entries.items()})


def stream_of(data: bytes) -> StreamObject:
    stream = DecodedStreamObject()
    stream.set_data(data)
    return stream


def shared(writer: PdfWriter, value: Any) -> IndirectObject:
    """Adds an object to a PDF, so that others can refer to it."""
    return writer._add_object(object_of(value))  # pypdf has no public way to do so.


def added(writer: PdfWriter, data: bytes, entries: dict[str, Any]) -> IndirectObject:
    """Packs a stream and adds it to a PDF."""
    stream = stream_of(data).flate_encode()
    stream.update(dictionary_of(entries))
    return shared(writer, stream)
