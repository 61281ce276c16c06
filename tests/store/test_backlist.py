"""`import --published` enters a back catalogue in the ledger, as the file describes it."""

import gzip
import json
from datetime import date
from pathlib import Path

import pyarrow
import pytest
from openpyxl import Workbook
from pyarrow import parquet

from pipeline import Filter, Press, PressError
from pipeline.jobs.backend import Backend
from pipeline.storage import open_storage
from tests.support.puzzles import AMBIGUOUS, dug

A, B, C, D = PUZZLES = dug(4)
ROWS = [
    {"Book": "Spring", "No.": 7, "Date": date(2019, 3, 1), "Puzzle": A},
    {"Book": "Spring", "No.": 8, "Date": date(2019, 3, 2), "Puzzle": AMBIGUOUS},
    {"Book": "Spring", "No.": None, "Date": date(2019, 3, 13), "Puzzle": B},
    {"Book": "Autumn", "No.": 1, "Date": None, "Puzzle": C},
]


def as_table(separator, day):
    def text(value):
        return day(value) if isinstance(value, date) else str(value or "")

    rows = [ROWS[0], *(row.values() for row in ROWS)]
    return "Our archive\n\n" + "".join(separator.join(map(text, row)) + "\n" for row in rows)


def save_workbook(name):
    book = Workbook()
    for row in [ROWS[0], *(row.values() for row in ROWS)]:
        book.active.append(list(row))
    book.save(name)


SAVERS = {
    "iso.csv": lambda name: Path(name).write_text(as_table(",", str)),
    "german.csv": lambda name: Path(name).write_text(as_table(";", lambda d: f"{d:%d.%m.%Y}")),
    "british.csv": lambda name: Path(name).write_text(as_table(",", lambda d: f"{d:%d/%m/%y}")),
    "us.tsv": lambda name: Path(name).write_text(as_table("\t", lambda d: f"{d:%m/%d/%Y}")),
    "words.tsv": lambda name: Path(name).write_text(as_table("\t", lambda d: f"{d:%B %d, %Y}")),
    "a.json": lambda name: Path(name).write_text(json.dumps(ROWS, default=str)),
    "a.xlsx": save_workbook,
    "a.parquet": lambda name: parquet.write_table(pyarrow.Table.from_pylist(ROWS), name),
}


def places(press, book):
    found = press.query(Filter(book=book), sort="number")
    return [(each.puzzle, each.volume, each.number, each.date) for each in found]


def published(press, text, name="Old"):
    Path("in.csv").write_text(text)
    return press.import_puzzles(["in.csv"], published=name)


@pytest.mark.parametrize("name", SAVERS)
def test_a_files_own_books_numbers_and_dates_are_kept(name):
    SAVERS[name](name)
    with Press() as press:
        press.import_puzzles([name], published="Archive")
        assert places(press, "Spring") == [(A, 1, 7, "2019-03-01"), (B, 1, 9, "2019-03-13")]
        assert places(press, "Autumn") == [(C, 1, 1, None)]
        assert press.find_printed("Archive", date="2019-03-13").book == "Spring"
        assert [book.published for book in press.books()] == [True, True]


def test_a_rejected_row_shifts_no_later_number_and_can_be_mended(press):
    published(press, f"{A}\n{AMBIGUOUS}\n{A}\n{A[:-1]}\n{B}\n")
    assert places(press, "Old") == [(A, 1, 1, None), (B, 1, 5, None)]
    published(press, f"number,puzzle\n2,{C}\n")
    published(press, f"{A}\n{D}\n")
    assert [place[:3] for place in places(press, "Old")] == [
        (A, 1, 1),
        (C, 1, 2),
        (B, 1, 5),
        (D, 2, 2),
    ]


def test_numbers_may_be_written_as_people_write_them():
    numbers = ["No. 007", "12.0", "1,000", "\uff11.234"]
    with Press() as press:
        published(press, "#;puzzle\n" + "".join(map("{};{}\n".format, numbers, PUZZLES)))
        assert [place[2] for place in places(press, "Old")] == [7, 12, 1000, 1234]


def test_what_cannot_be_kept_is_named_with_its_line(press, caplog):
    published(press, f"vol,number,date,puzzle\n3,1,May 2019,{A}\n3,x,,{B}\n3,1,,{C}\n")
    assert places(press, "Old") == [(A, 3, 1, None), (B, 3, 2, None), (C, 3, 3, None)]
    assert [message.partition(" ")[0] for message in caplog.messages] == [
        f"in.csv:{n}:" for n in (2, 3, 4)
    ]


def test_an_import_that_fails_or_is_empty_publishes_nothing(press):
    Path("cut.gz").write_bytes(gzip.compress(f"{B}\n".encode())[:-9])
    Path("good.txt").write_text(A)
    with pytest.raises(PressError, match="damaged gzip"):
        press.import_puzzles(["good.txt", "cut.gz"], published="Old")
    with pytest.raises(PressError, match="holds no puzzles"):
        published(press, "")
    with pytest.raises(
        PressError, match=r"in.csv:2: 01/02/2019 may have the day or the month first"
    ):
        published(press, f"date,puzzle\n01/02/2019,{C}\n")
    assert published(press, AMBIGUOUS).outcomes == {"multiple": 1}
    assert (press.books(), press.count(Filter(used=True))) == ([], 0)


@pytest.mark.parametrize("where", ["shared/in.csv", "in.csv", "shared/in.csv.gz"])
def test_numbers_hold_across_the_batches_of_shared_storage(folder, where, monkeypatch):
    monkeypatch.setattr(Backend, "storage", lambda backend: open_storage(backend.shared))
    grids = [AMBIGUOUS if n % 7 == 0 else grid for n, grid in enumerate(dug(100), 1)]
    text = "book,puzzle\n" + "".join(f"{1 + n // 50},{grid}\n" for n, grid in enumerate(grids))
    Path(where).write_bytes(gzip.compress(text.encode()) if where.endswith("gz") else text.encode())
    with Press("test.db") as press:
        press.import_puzzles([where], published="Old")
        assert places(press, "Old") == [
            (grid, 1 + n // 50, 1 + n % 50, None)
            for n, grid in enumerate(grids)
            if grid != AMBIGUOUS
        ]
