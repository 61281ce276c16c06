"""What the commands that answer each puzzle of an input have in common."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

import typer

from pipeline.cli.output import say
from pipeline.formats.entries import Chunk


class Answer(NamedTuple):
    chunk: Chunk
    text: bytes
    all_proper: bool


def report_problems(chunk: Chunk) -> None:
    problems = [(chunk.lines[place], cause) for place, cause in chunk.causes.items()]
    for line, text in sorted([*chunk.remarks, *problems]):
        say(f"{chunk.source}:{line}: {text}")


def print_answers(header: bytes, answers: Iterable[Answer]) -> None:
    """Exits with 1 if any puzzle was not proper."""
    all_proper = True
    for answer in answers:
        report_problems(answer.chunk)
        sys.stdout.buffer.write(header + answer.text if header else answer.text)
        sys.stdout.flush()
        header = b""
        all_proper &= answer.all_proper and not answer.chunk.causes
    if not all_proper:
        raise typer.Exit(1)
