"""A *series* owns puzzles, in *issues*: its volumes, or the days of a feed.

An *edition* is one way of printing an issue. It owns page numbers and files.
"""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True, slots=True)
class Edition:
    """One way of printing a volume or a feed. What is not known, or does not apply, is None.

    `spec` has the keys from which it was built. `folder` is None once its files are overwritten.
    """

    title: str
    language: str
    printer: str | None = None
    trim: str | None = None
    binding: str | None = None
    large_print: bool = False
    isbn: str | None = None
    pages: int | None = field(default=None, compare=False)
    published: bool = field(default=False, compare=False)
    folder: str | None = field(default=None, compare=False)
    spec: dict[str, Any] | None = field(default=None, compare=False)

    def __str__(self) -> str:
        traits = ", ".join(traits_of(self))
        return f"{self.title} ({traits})" if traits else self.title


@dataclass(frozen=True, kw_only=True, slots=True)
class Printing:
    """One place where a puzzle is printed. `book` is the series, and `edition` describes one."""

    book: str
    volume: int
    number: int
    date: str | None
    edition: str | None
    page: int | None
    answer_page: int | None

    def __str__(self) -> str:
        place = f"{self.book}, volume {self.volume}, number {self.number}"
        pages = f", page {self.page}" * bool(self.page) + f" (answer on {self.answer_page})" * bool(
            self.answer_page
        )
        return (
            place
            + f", {self.date}" * bool(self.date)
            + pages
            + f", in {self.edition}" * bool(self.edition)
        )


def traits_of(edition: Edition) -> list[str]:
    """Lists the words that, with its title, tell an edition from the others."""
    words = [edition.language, edition.printer, edition.trim, edition.binding]
    return list(filter(None, [*words, "large-print" * edition.large_print, edition.isbn]))
