"""The ways in which a jigsaw, a samurai, a hyper and a tall 6×6 are written."""

import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import Filter, Press, PressError, solve
from pipeline.figures.figure import figure_of
from pipeline.figures.text import as_text
from pipeline.formats import lz_string
from pipeline.formats.reading import read_chunks
from pipeline.kinds import HYPER, JIGSAW, SAMURAI, SIX_TALL
from tests.support.inputs import as_rows
from tests.support.puzzles import A_JIGSAW, A_SAMURAI, PUZZLE, RATED, made, solution_of

CLUES, REGIONS = A_JIGSAW[:81], A_JIGSAW[81:]
TALL = ".1..2......53.1......5.11......6..4."
IPUZ = {"version": "http://ipuz.org/v2", "kind": ["http://ipuz.org/sudoku#1"]}


def chunks(text, kind=None):
    Path("in").write_text(text if isinstance(text, str) else json.dumps(text))
    return list(read_chunks(["in"], kind, 100))


def read(text, kind=None):
    return records_in(chunks(text, kind))


def records_in(found_chunks):
    """Gives each record as its kind and its line, or as its cause."""
    return [
        chunk.causes.get(place) or next(found)
        for chunk in found_chunks
        for found in [
            ((g.kind, grid + (g.regions or "")) for g, grid in chunk.grids.with_layouts())
        ]
        for place in range(len(chunk))
    ]


def rows(cells, size=9):
    return [list(cells[at : at + size]) for at in range(0, len(cells), size)]


def numbers(cells, size=9):
    return rows([int(cell.replace(".", "0")) for cell in cells], size)


def zones(groups, first=1):
    return [
        {"cells": [[cell % 9 + first, cell // 9 + first] for cell in cells]} for cells in groups
    ]


def fpuzzles(clues, regions=None, **rules):
    cells = [{"value": int(c), "given": True} if c != "." else {"value": 5} for c in clues]
    for cell, region in zip(cells, regions or "", strict=False):
        cell["region"] = int(region) - 1
    return {"size": 9, "grid": rows(cells), **rules}


def link(document):
    return "https://f-puzzles.com/?load=" + lz_string.pack(json.dumps(document))


def solo_id():
    across = [REGIONS[r * 9 + c] != REGIONS[r * 9 + c + 1] for r in range(9) for c in range(8)]
    down = [REGIONS[r * 9 + c] != REGIONS[r * 9 + c + 9] for c in range(9) for r in range(8)]
    runs = "".join(" |"[wall] for wall in across + down).split("|")
    return f"9j:{CLUES.replace('.', 'a')},{''.join('_abcdefghijklmnopqrst'[len(r)] for r in runs)}"


GROUPS = [[cell for cell in range(81) if REGIONS[cell] == name] for name in "123456789"]
WINDOWS = [unit.cells for unit in HYPER.layout.units[27:]]
JIGSAWS = {
    "line": A_JIGSAW,
    "apart": f"17 {CLUES.replace('.', '0')}, {REGIONS} # a note",
    "regions first": f"{REGIONS};{CLUES}",
    "with solution": f"{CLUES} {solution_of(A_JIGSAW, JIGSAW.layout)} {REGIONS}",
    "letters": CLUES + REGIONS.translate(str.maketrans("123456789", "abcdefghi")),
    "from zero": CLUES + REGIONS.translate(str.maketrans("123456789", "012345678")),
    "two grids": f"Jigsaw\n{as_rows(CLUES)}\n{as_rows(REGIONS)}",
    "sudokuwiki": f"https://example.org/jigsaw.aspx?shape=33&bd={CLUES}&jigmap={REGIONS}",
    "solo": solo_id(),
    "table": f"Week 1\nRegions;PUZZLE\n\n'{REGIONS};{CLUES}\n",
    "line in a table": f"puzzle,kind\n{A_JIGSAW},Jigsaw\n",
    "record": {"puzzle": CLUES, "kind": "jigsaw", "regions": REGIONS},
    "arrays": {"puzzle": numbers(CLUES), "regions": numbers(REGIONS)},
    "ipuz": IPUZ | {"boxes": False, "puzzle": numbers(CLUES), "zones": zones(GROUPS)},
    "ipuz from zero": IPUZ | {"puzzle": numbers(CLUES), "zones": zones(GROUPS, 0)},
    "f-puzzles": fpuzzles(CLUES, REGIONS),
    "link": f"Try this: {link(fpuzzles(CLUES, REGIONS))}",
    "escaped link": link(fpuzzles(CLUES, REGIONS)).replace("+", "%2B"),
}


@pytest.mark.parametrize("kind", [None, "jigsaw"])
@pytest.mark.parametrize("name", JIGSAWS)
def test_a_jigsaw_in_any_form(name, kind):
    assert read(JIGSAWS[name], kind) == [("jigsaw", A_JIGSAW)]


def figure(gap, between=""):
    cells = dict(zip(SAMURAI.layout.positions, A_SAMURAI, strict=True))
    lines = (between.join(cells.get((r, c), gap) for c in range(21)) for r in range(21))
    return "".join(f"{line.rstrip(' ')}\n" for line in lines)


def five_lines():
    square = figure("?").split()
    corners = (0, 0), (0, 12), (6, 6), (12, 0), (12, 12)
    return "".join(
        "".join(row[left : left + 9] for row in square[top : top + 9]) + "\n"
        for top, left in corners
    )


SAMURAIS = {
    "line": f"{A_SAMURAI}\n",
    "whole square on a line": figure("0").replace("\n", "") + "\n",
    "five grids on a line": five_lines().replace("\n", "") + "\n",
    "five lines": five_lines(),
    "titled": f"Samurai 12\n\n{figure(' ')}\n",
    "numbered": f"#12\n% a comment\n7.\n{figure(' ')}",
    "spaced": figure(" ", " "),
    "spreadsheet": figure("", ",").replace(".", ""),
    "with a margin": "".join(f";;{row}\n" for row in figure("", ";").replace(".", "").split()),
    "from pandas": re.sub(r"\d", r"\g<0>.0", figure("", ",").replace(".", "")),
    "ruled": as_text(figure_of(SAMURAI.layout, A_SAMURAI)),
    "array": json.dumps(numbers(figure("0").replace("\n", ""), 21)) + "\n",
    **{f"gaps of {gap}": figure(gap) for gap in ".#*x-0"},
}


@pytest.mark.parametrize("kind", [None, "samurai"])
@pytest.mark.parametrize("name", SAMURAIS)
def test_samurais_in_any_form(name, kind):
    assert read(SAMURAIS[name] * 2, kind) == [("samurai", A_SAMURAI)] * 2


def test_five_classic_puzzles_are_not_a_samurai():
    for puzzles in ([puzzle for puzzle, _ in RATED[:5]], [PUZZLE] * 5, ["." * 81] * 5):
        assert read("\n".join(puzzles) + "\n") == [("9x9", puzzle) for puzzle in puzzles]


@pytest.mark.parametrize("kind", ["9x9", "12x12", "16x16"])
@pytest.mark.parametrize("margin", [0, 6])
def test_square_grids_in_a_sheet_are_not_a_samurai(kind, margin):
    puzzles, size = made(kind, "beginner")[:3], int(kind.partition("x")[0])
    lines = [
        ";" * margin + ";".join(row).replace(".", "") + ";" * 6
        for puzzle in puzzles
        for row in [*rows(puzzle, size), []]
    ]
    assert read("\n".join(lines)) == [(kind, puzzle) for puzzle in puzzles]


def test_a_bad_samurai_is_named_and_the_next_is_read():
    lines = figure(" ").splitlines()
    lines[14] = lines[14][1:]
    text = "\n".join(lines) + f"\n\n{figure(' ')}"
    assert [chunk.problems() for chunk in chunks(text)] == [
        ["in:15: expected 21 cells in row 15 of a samurai, found 20"]
    ]
    assert read(text)[1] == ("samurai", A_SAMURAI)


@pytest.mark.parametrize(
    "text",
    [
        IPUZ | {"kind": ["http://ipuz.org/sudoku/hypersudoku#1"]},
        IPUZ | {"boxes": True, "zones": zones(WINDOWS)},
        IPUZ | {"zones": zones(WINDOWS, 0)},
        IPUZ | {"zones": [{"rect": [x, y, x + 2, y + 2]} for x in (2, 6) for y in (2, 6)]},
        {"kind": "Windoku"},
    ],
)
def test_a_hyper_is_known_by_its_name_or_its_windows(text):
    assert read(text | {"puzzle": numbers(PUZZLE)}) == [("hyper", PUZZLE)]


APART = REGIONS[-1] + REGIONS[1:-1] + REGIONS[0]
SIGNED = [[{"given": 0, "style": {"greaterthan": "R"}}] * 9] * 9
REFUSED = [
    (CLUES + "2" + REGIONS[1:], None, "region 2 has 10 cells, and region 1 has 8 cells"),
    (CLUES + APART, None, "region 1 is not connected: r9c9 lies apart"),
    (f"{CLUES} {REGIONS[1:]}", None, "expected the regions of 81 cells, found 80"),
    (CLUES + REGIONS.replace("9", "8"), None, "expected 9 regions, found 8"),
    (f"puzzle,regions\n{CLUES},1.12222E+80\n", None, "its regions are lost"),
    (CLUES, "jigsaw", "a jigsaw needs its regions"),
    ({"puzzle": CLUES, "kind": "jigsaw"}, None, "a jigsaw needs its regions"),
    (f"shape=3&bd={CLUES}", None, "a jigsaw needs its regions"),
    (A_JIGSAW, "9x9", "it is not a 9x9 puzzle"),
    (as_text(figure_of(JIGSAW.layout_with(REGIONS, None), CLUES)), None, "irregular regions"),
    (solo_id()[:-9], None, "expected Solo's walls for 144 edges"),
    ("6j:a1b,c_d", None, "Solo's 6j is not a known kind"),
    (
        five_lines().replace("\n", "", 2).replace("\n", "9", 1)[1:].replace("\n", ""),
        None,
        "disagree",
    ),
    (
        "".join(five_lines().splitlines(keepends=True)[:4]) + "\n\n",
        "samurai",
        "5 grids of a samurai",
    ),
    (re.sub("(?m)^((?:.?,){5})", r"\1,", figure("", ",")), None, "21 columns of a samurai"),
    ({"puzzle": PUZZLE, "kind": "anti-knight"}, None, "the kind 'anti-knight' is not one of"),
    (f"puzzle,kind\n{PUZZLE},kropki\n", None, "the kind 'kropki' is not one of"),
    (IPUZ | {"puzzle": numbers(PUZZLE), "boxes": False}, None, "`boxes: false`"),
    (IPUZ | {"puzzle": numbers(PUZZLE), "boxes": False}, "9x9", "`boxes: false`"),
    (IPUZ | {"puzzle": SIGNED}, None, "'greaterthan'"),
    (IPUZ | {"puzzle": numbers(PUZZLE), "styles": {"a": {"lessthan": "B"}}}, None, "'lessthan'"),
    ({"kind": ["http://ipuz.org/sudoku/latinsquare#1"], "puzzle": PUZZLE}, None, "latinsquare"),
    ({"kind": ["http://ipuz.org/crossword#1"], "puzzle": PUZZLE}, None, "not a Sudoku"),
    (IPUZ | {"puzzle": numbers(PUZZLE), "zones": zones(WINDOWS[::3])}, None, "extra regions"),
    (IPUZ | {"puzzle": numbers(PUZZLE), "boxes": False, "zones": zones(GROUPS[1:])}, None, "r1c1"),
    (IPUZ | {"puzzle": numbers(PUZZLE), "zones": [{"rect": [1, 1, 10**9, 10**9]}]}, None, "leaves"),
    (fpuzzles(PUZZLE, antiknight=True), None, "the f-puzzles rule 'antiknight' is not known"),
    (fpuzzles(PUZZLE) | {"diagonal+": True}, None, "diagonals are not those of a known kind"),
    (link(fpuzzles(PUZZLE))[:-20], None, "not a whole f-puzzles link: it is cut short"),
    (link("x" * 300_000), None, "may unpack to 262,144 characters"),
]


@pytest.mark.parametrize(("text", "kind", "cause"), REFUSED, ids=[cause for *_, cause in REFUSED])
def test_bad_regions_and_unknown_rules_are_refused_by_name(text, kind, cause):
    (found,) = read(text, kind)
    assert cause in found


def test_a_kind_that_says_nothing_of_the_rules_is_no_bar():
    assert read(f"puzzle,kind\n{PUZZLE},Classic\n{PUZZLE},\n") == [("9x9", PUZZLE)] * 2
    assert read(f"puzzle,kind\n{PUZZLE},daily\n", "9x9") == [("9x9", PUZZLE)]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 10) | st.sampled_from(["R1C1", "", REGIONS]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["cells", "rect", "region", "value", "given"]), inner)
    ),
    max_leaves=12,
)


@given(st.sampled_from(["zones", "regions", "kind", "grid", "extraregion", "puzzle", "size"]), JSON)
def test_any_value_in_a_document_gives_one_record(key, value):
    for name in ("ipuz", "f-puzzles", "record"):
        assert len(read(JIGSAWS[name] | {key: value})) == 1


def test_lz_string_is_packed_as_its_own_library_packs_it():
    assert lz_string.pack('{"x":3}') == "N4IgHiBcDMC+Q==="


@given(st.text("ab{}", min_size=1, max_size=200))
def test_lz_string_is_unpacked(text):
    assert lz_string.unpack(lz_string.pack(text), 200) == text


def drawn(row, rule=None, after=(2,)):
    lines = (
        row.format(*cells) + f"\n{rule}" * (n in after and rule is not None)
        for n, cells in enumerate(rows(TALL, 6))
    )
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        as_text(figure_of(SIX_TALL.layout, TALL)),
        drawn("{}{}|{}{}|{}{}"),
        drawn("{}{} {}{} {}{}"),
        drawn("{} {}  {} {}  {} {}"),
        drawn("{}{}{}{}{}{}", "------"),
        drawn("{} {} {} {} {} {}", ""),
        drawn("║{}│{}║{}│{}║{}│{}║", "╟─┼─╫─┼─╫─┼─╢", range(5)),
        drawn("| {} {} | {} {} | {} {} |", "+-----+-----+-----+").replace(".", " "),
        f"3x2:{TALL.replace('.', 'a')}",
    ],
)
def test_tall_boxes_are_read_from_the_drawing(text):
    assert read(text) == read(text, "6x6") == [("6x6-tall", TALL)]


def test_wide_boxes_stay_wide_and_other_drawings_are_refused():
    assert read(drawn("{}{}{}|{}{}{}", "---+---", (1, 3))) == [("6x6", TALL)]
    assert read(drawn("{}{}|{}{}|{}{}", "--+--+--", (1, 3))) == [
        "its rules show both wide and tall boxes"
    ]
    (cause,) = read("1 2 3 | 4 5 6 | 7 8 9 | A B C\n" * 12)
    assert "4 rows by 3 columns" in cause


def test_no_tall_puzzle_gets_a_wrong_answer_without_a_note(run):
    puzzles = made("6x6-tall", "easy", 200)
    answer = run("solve", "-", stdin="\n".join(puzzles), code=1)
    pairs = zip(puzzles, answer.stdout.split(), strict=True)
    wrong = [n for n, (p, found) in enumerate(pairs, 1) if found != solution_of(p, SIX_TALL.layout)]
    notes = answer.stderr.splitlines()
    assert [int(note.split(":")[1]) for note in notes] == wrong
    assert all("--kind 6x6-tall" in note for note in notes)
    assert any("another solution" in note for note in notes)
    assert run("solve", "-", stdin="\n".join(made("6x6", "easy", 200))).stderr == ""


def test_the_library_and_an_import_note_the_other_boxes_too(run, caplog):
    assert solve(TALL).status == "multiple" and "6x6-tall" in caplog.text
    run("import", TALL, "--report=report.csv", code=1)
    assert "6x6-tall" in Path("report.csv").read_text()


@pytest.mark.parametrize("command", ["validate", "solve", "rate", "explain"])
def test_an_answer_about_a_jigsaw_can_be_read_again(run, command):
    first = run(command, A_JIGSAW, "--format=jsonl").stdout.splitlines()[0]
    assert read(first) == [("jigsaw", A_JIGSAW)]
    assert "regions" not in run(command, PUZZLE, "--format=jsonl").stdout


def test_a_stored_jigsaw_keeps_its_regions_everywhere(run):
    run("import", A_JIGSAW, PUZZLE, "--published=Old")
    both = {("jigsaw", A_JIGSAW), ("9x9", PUZZLE)}
    for form in ("line", "csv", "jsonl"):
        assert set(read(run("query", f"--format={form}").stdout)) == both
    with Press() as press:
        for where in (None, Filter(book="Old")):
            for name in ("a.txt", "a.csv", "a.jsonl", "a.xlsx", "a.parquet", "a.fpuzzles"):
                press.export(name, where)
                assert set(records_in(read_chunks([name], None, 9))) == both
        press.export("classic.csv", Filter(kind="9x9"))
        found = press.find(A_JIGSAW).record
        assert press.find(CLUES).record == found and press.explain(found.id).finished
    assert "regions" not in next(csv.reader(Path("classic.csv").read_text().splitlines()))
    assert "region" in run("explain", found.id).stdout
    assert "differs" in run("show", "." + CLUES[:1] + CLUES[2:], code=1).stdout


def test_the_library_names_what_a_jigsaw_lacks():
    with pytest.raises(PressError, match="needs its regions"):
        solve(CLUES, kind="jigsaw")
