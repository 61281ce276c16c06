"""The ways in which a killer is written, and what is wrong with a bad one."""

import json
import re
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.formats import killer_blocks
from pipeline.formats.lines import line_of
from pipeline.formats.reading import chunks_of, read_chunks
from pipeline.formats.workbook import write_workbook
from tests.formats.test_variants import IPUZ, REGIONS, chunks, fpuzzles, link, numbers, rows
from tests.support.killers import BLANKS, CAGES, LISTED, ODD_CAGES, ODD_CLUES, SOLVED, as_json, line
from tests.support.puzzles import PUZZLE

STARTS = {cell: (cells[0], total) for total, cells in CAGES for cell in cells}
FIRSTS = [STARTS[cell][0] for cell in range(81)]
SUMS = [STARTS[cell][1] * (FIRSTS[cell] == cell) for cell in range(81)]
SUMOCUE = "SumoCueV1" + "".join(
    f"={s}" if s else f"+{n}" for s, n in zip(SUMS, FIRSTS, strict=True)
)
PERFECT = "3x3::k:" + "".join(f"{256 * STARTS[n][1] + FIRSTS[n]}:" for n in range(81))
RECORD = {"kind": "killer", "puzzle": BLANKS, "cages": as_json()}
QUOTED = '"' + json.dumps(as_json()).replace('"', '""') + '"'


def lines_in(found_chunks):
    """Gives each record as its line, or as its cause."""
    return [
        chunk.causes.get(place) or line_of(*next(grids))
        for chunk in found_chunks
        for grids in [chunk.grids.with_layouts()]
        for place in range(len(chunk))
    ]


def read(text, kind=None):
    return lines_in(chunks(text, kind))


def colours():
    """Each cage takes the first colour that no cage near it has."""
    taken = {}
    for _, cells in CAGES:
        near = {taken.get(cell + step) for cell in cells for step in (-9, -1, 1, 9)}
        taken |= dict.fromkeys(cells, min(set(range(1, 9)) - near))
    return [taken[cell] for cell in range(81)]


def solo(clues="zzzc", sums=SUMS):
    across = [FIRSTS[r * 9 + c] != FIRSTS[r * 9 + c + 1] for r in range(9) for c in range(8)]
    down = [FIRSTS[r * 9 + c] != FIRSTS[r * 9 + c + 9] for c in range(9) for r in range(8)]
    walls = "".join("_abcdefgh"[len(r)] for r in "".join(" |"[w] for w in across + down).split("|"))
    runs = groupby(sums, bool)
    text = "".join("_".join(map(str, run)) if s else chr(96 + len(list(run))) for s, run in runs)
    return f"3x3k:{clues},{walls},{text}"


def ipuz(cages=CAGES, clues=BLANKS, first=1, **more):
    listed = [
        {"cells": [[n % 9 + first, n // 9 + first] for n in cells], "value": total, **more}
        for total, cells in cages
    ]
    return IPUZ | {"puzzle": numbers(clues), "cages": listed}


def caged(cages=CAGES, clues=BLANKS, **more):
    listed = [
        {"cells": [f"R{n // 9 + 1}C{n % 9 + 1}" for n in cells], "value": str(total)}
        for total, cells in cages
    ]
    return fpuzzles(clues, killercage=listed, **more)


COLOURED = "".join(map(str, colours())) + "," + "".join(f"{total:02}" for total in SUMS)
BASE_32 = "".join(
    "0123456789abcdefghijklmnopqrstuv"[digit]
    for total, colour in zip(SUMS, colours(), strict=True)
    for digit in divmod(8 * total + colour - 1, 32)
)
WIKI = "https://www.sudokuwiki.org/killersudoku.aspx?bd="
LINES = {
    "SumoCue": SUMOCUE,
    "Perfect Sudoku": PERFECT,
    "Solo": solo(),
    "sudokuwiki": COLOURED,
    "list": LISTED,
    "record": json.dumps(RECORD),
    "sorted record": json.dumps({"cages": as_json(), "kind": "killer"}, sort_keys=True),
    "tight record": json.dumps({"cages": as_json(), "level": 3}, separators=(",", ":")),
}
KILLERS = LINES | {
    "with notes": f'Killer 17\n17, "{SUMOCUE}", hard # a note',
    "with a solution": f"{PERFECT} {SOLVED}",
    "spaced": PERFECT.replace(":", ": ").replace("3x3: : k", "3x3::k"),
    "after zeros": f"{'0' * 81} {LISTED.replace(';', '; ')};",
    "address": WIKI + COLOURED.replace(",", "%2C"),
    "new address": f"{WIKI}{BASE_32},{'vu' * 81}",
    "new string": f"{BASE_32},{'vu' * 81}",
    "indented": json.dumps({"Cages": as_json()}, indent=2),
    "bare cages": as_json(),
    "text in a record": {"puzzle": numbers(BLANKS), "cages": LISTED},
    "line in a record": {"puzzle": SUMOCUE},
    "table": f"label\tcages\n1\t{LISTED}\n",
    "error in a table": f"label\tcages\n#N/A\t{LISTED}\n",
    "no header": f"7,{BLANKS},{QUOTED},hard\n",
    "record after a comment": f"// Week 1\n{json.dumps(RECORD)}\n",
    "ipuz after a comment": f"// Week 1\n{json.dumps(ipuz())}\n",
    "lone column": f"Week 1\ncages\n{QUOTED}\n",
    "JSON in a table": f"kind,puzzle,cages\nKiller,0,{QUOTED}\n",
    "from pandas": f',cages\n0,"{as_json()}"\n',
    "line in a table": f"puzzle,status\n{SUMOCUE},unique\n",
    "ipuz": ipuz(operator="+"),
    "ipuz from zero": ipuz(first=0) | {"kind": ["http://ipuz.org/sudoku/killersudoku#1"]},
    "f-puzzles": caged(),
    "link": link(caged()),
}


@pytest.mark.parametrize("name", KILLERS)
def test_a_killer_in_any_form(name):
    assert read(KILLERS[name]) == read(KILLERS[name], "killer") == [SUMOCUE] == [line()]


def test_clues_and_odd_cages_are_kept():
    odd, record = line(ODD_CAGES, ODD_CLUES), {"puzzle": ODD_CLUES, "cages": as_json(ODD_CAGES)}
    assert odd.startswith(f"{ODD_CLUES}SumoCueV1=0=10=4=7") and odd.endswith("+1+71")
    for text in (odd, record, ipuz(ODD_CAGES, ODD_CLUES), caged(ODD_CAGES, ODD_CLUES)):
        assert read(text) == [odd]
    assert lines_in(chunks_of([record, odd, json.dumps(record)], None, 9)) == [odd] * 3
    assert read(f"{' '.join(ODD_CLUES)} Cages: {LISTED}") == [line(CAGES, ODD_CLUES)]
    assert read(solo("5zzzb")) == read(f"{PERFECT} {ODD_CLUES}") == [line(CAGES, ODD_CLUES)]
    assert read(PERFECT.replace(f":{256 * 7 + 79}:", ":0000:")) == [line(CAGES[:-1])]


@pytest.mark.parametrize("name", LINES)
def test_a_block_is_read_at_once_and_as_its_lines_are(name):
    block = f"{LINES[name]}\n" * 30
    quick = killer_blocks.read_killer_records if "{" in block else killer_blocks.read_killer_lines
    (slow,) = chunks(f"\n{block}")
    assert quick(block, 2, None) == (slow.grids, range(2, 32), "")
    assert list(slow.lines) == list(range(2, 32))


def test_a_record_keeps_its_solution_and_its_label():
    (solved,) = chunks(RECORD | {"solution": SOLVED})
    (labelled,) = chunks(RECORD | {"page": 7})
    assert (solved.solutions, labelled.labels) == ({0: SOLVED}, {0: {"page": "7"}})


def test_killers_and_classic_puzzles_share_a_file():
    for text in (
        f"{PUZZLE} 12:30,5\n{SUMOCUE}\n",
        f"puzzle,cages\n{PUZZLE},[]\n,{QUOTED}\n",
        [{"puzzle": PUZZLE, "cages": None}, RECORD],
    ):
        assert read(text) == [PUZZLE, SUMOCUE]


def test_parquet_and_workbooks_hold_cages_as_lists_or_text():
    for cages in (as_json(), json.dumps(as_json()), LISTED):
        pq.write_table(pa.table({"cages": [cages]}), "a.parquet")
        pq.write_table(pa.table({"puzzle": [BLANKS, PUZZLE], "cages": [cages, None]}), "b.parquet")
        found = read_chunks(["a.parquet", "b.parquet"], None, 9)
        assert lines_in(found) == [SUMOCUE, SUMOCUE, PUZZLE]
    with Path("a.xlsx").open("wb") as file:
        write_workbook(file, ["no", "Cages"], [(1, LISTED), (2, json.dumps(as_json()))])
    assert lines_in(read_chunks(["a.xlsx"], None, 9)) == [SUMOCUE] * 2


def with_cage(cage):
    return {"cages": [*as_json(CAGES[:-1]), cage]}


SMALL = {"size": 4, "grid": rows([{}] * 16, 4), "killercage": [{"cells": ["R1C1"], "value": 1}]}
REFUSED = [
    (with_cage({"sum": 9, "cells": [79, 0]}), "cage 31 overlaps cage 1 at r1c1"),
    (with_cage({"sum": 9, "cells": [79, 79]}), "cage 31 has r9c8 twice"),
    (with_cage({"sum": 9, "cells": [79, 81]}), "cage 31 is off the grid"),
    (with_cage({"sum": 10, "cells": [79]}), "cage 31 at r9c8 cannot make the sum 10"),
    (with_cage({"sum": 7, "cells": []}), "cage 31 has no cells"),
    (with_cage({"cells": [79]}), "cage 31 has no sum"),
    (with_cage({"sum": "7", "cells": [79]}), "cage 31 must be a whole number, not '7'"),
    (with_cage({"sum": True, "cells": [79]}), "cage 31 must be a whole number, not True"),
    (with_cage({"sum": 7, "cells": [[8, 7]]}), "cage 31 needs `cells`"),
    (with_cage({"sum": 7, "cells": [79], "op": "*"}), "cage 31 has the operator '*'"),
    (with_cage({"sum": 7, "cells": [79], "unique": False}), "cage 31 lets digits repeat"),
    ({"cages": {"sum": 7}}, "its cages must be a list"),
    ({"cages": "[" * 10_000}, "its cages are not valid JSON"),
    ({"cages": "3:0,1;" * 10_000}, "may have 20,000 characters"),
    ({"cages": "3:0;1:7,8;9"}, "cage 3 is '9'"),
    ({"cages": "3;0,1:7:2,3"}, "cage 1 is '3'"),
    (LISTED.replace("7:3,12", "7:3,l2"), "cage 3 is '7:3,l2'"),
    (LISTED.replace("7:3,12", "7:3.12"), "cage 3 is '7:3.12'"),
    (LISTED.replace("11:0,9", "11,0,9"), "cage 1 is '11,0,9'"),
    (f"label,cages\n1,{LISTED}\n", "put its cages in quotes"),
    ({"kind": "killer", "cages": []}, "a killer needs its cages"),
    (RECORD | {"kind": "hyper"}, "it has cages, so it is not a hyper puzzle"),
    (RECORD | {"regions": REGIONS}, "regions of its own, so it is not a killer"),
    (RECORD | {"puzzle": "." * 16}, "a killer is 9x9, and this one has 16 cells"),
    (RECORD | {"puzzle": SUMOCUE}, "its cages in two places"),
    (SUMOCUE[:-3], "expected the cages of 81 cells, found 80"),
    (SUMOCUE.replace("=7+1", "=7+9", 1), "r1c3 joins r2c1, where no cage starts"),
    (SUMOCUE.replace("=11", "=18", 1), "cage 1 at r1c1 cannot make the sum 18"),
    (SUMOCUE.replace("V1", "V1D"), "cages and diagonals too"),
    ("SumoCueV1" + "=0J0" * 81, "a jigsaw's regions"),
    ("SumoCueV1" + "=0" * 81, "no cage with a sum"),
    (PERFECT.replace("::", ":d:"), "and diagonals too"),
    (PERFECT.replace("2816", "2560", 1), "the cage at r1c1 has several sums"),
    (PERFECT.replace("2816", "28l6", 1), "'28l6' is not a cell of Perfect Sudoku"),
    ("2x2::k:" + "768:" * 16, "this one has 2x2 boxes"),
    (COLOURED[:-2], "found 81 and 160 characters"),
    (COLOURED.replace(",11", ",00"), "the cage at r1c1 has no sum"),
    (WIKI + COLOURED[:81], "found 81 and 0 characters"),
    (solo(sums=[*SUMS[:9], 5, *SUMS[10:]]), "r1c1 has several sums"),
    (solo().rpartition(",")[0], "expected Solo's sums for 81 cells, found 0"),
    (solo().replace("3x3k", "3x3"), "has walls"),
    (solo().replace("3x3k", "3x3xk"), "a killer is 9x9, with no other rule"),
    (ipuz(operator="*"), "cage 1 has the operator '*'"),
    (ipuz(first=2), "cage 7 is off the grid: it has r2c10"),
    (ipuz(value=None), "cage 1 has no sum"),
    (ipuz() | {"puzzle": [[0] * 4] * 4}, "a killer is 9x9, and this one has 4 rows"),
    (ipuz() | {"boxes": False}, "Latin square"),
    (ipuz() | {"kind": ["http://ipuz.org/sudoku/diagonalsudoku#1"]}, "not a 9x9-x puzzle"),
    (ipuz([]) | {"kind": ["http://ipuz.org/sudoku/killersudoku#1"]}, "needs its cages"),
    (caged([("", [0, 1])]), "cage 1 has no sum"),
    (caged([("<9", [0, 1])]), "not '<9'"),
    (caged(antiknight=True), "'antiknight'"),
    (caged() | {"diagonal+": True, "diagonal-": True}, "so it is not a 9x9-x puzzle"),
    (SMALL, "a killer is 9x9, not 4x4"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_bad_cages_and_other_rules_are_refused_by_name(text, cause):
    (found,) = read(text)
    assert cause in found


def test_the_kind_must_agree_with_the_cages():
    for text in KILLERS.values():
        assert read(text, "9x9") == ["it has cages, so it is not a 9x9 puzzle"]
    for text in (PUZZLE, "\n".join(re.findall(".{9}", PUZZLE)), fpuzzles(PUZZLE)):
        assert "a killer needs its cages" in read(text, "killer")[0]


def test_validate_gives_the_line_of_a_bad_cage_and_goes_on(run):
    Path("in.jsonl").write_text("\n".join(map(json.dumps, [RECORD, REFUSED[0][0], RECORD])))
    answer = run("validate", "in.jsonl", PERFECT, f"9{BLANKS[1:-1]}4{SUMOCUE}", code=1)
    assert answer.stderr == "in.jsonl:2: cage 31 overlaps cage 1 at r1c1\n"
    assert answer.stdout.splitlines() == [
        *("valid", "unreadable", "valid", "valid"),
        "invalid\t4 does not fit the cage of 14 at r8c9 (r9c9)",
    ]


@settings(max_examples=60)
@given(
    st.sampled_from(list(LINES.values())), st.integers(8, 160), st.text("019:;,=+ a[", max_size=2)
)
def test_a_mistyped_killer_is_never_a_classic_puzzle(text, at, typed):
    at = len(text) - at
    (chunk,) = chunks(text[:at] + typed + text[at + 1 :])
    assert len(chunk) == 1 and (chunk.causes or chunk.grids.layout.kind == "killer")
