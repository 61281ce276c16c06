"""A `Reader` knows only what a diagram shows, and checks each sentence of its example in turn."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations, product
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from pipeline import Press, PressError
from pipeline.engine import kernel
from pipeline.figures.elements import Page, Text
from pipeline.kinds import layout_of
from pipeline.model.board import Board
from pipeline.model.layout import SYMBOLS
from pipeline.model.steps import Technique
from pipeline.publishing import phrases, volume
from pipeline.publishing.lessons.choice import lessons_for, worked
from pipeline.publishing.lessons.example import Formula, Ways
from pipeline.publishing.lessons.pages import lesson_pages
from pipeline.publishing.lessons.wording import explanation_key
from pipeline.publishing.manuscript import Manuscript
from pipeline.publishing.pages.frame import Frame
from pipeline.publishing.pdf import Sheet, draw, written
from pipeline.publishing.proof.diagrams import read_diagram
from pipeline.publishing.proof.examples import is_proper_example
from pipeline.publishing.proof.grids import read_grids
from pipeline.publishing.proof.ink import read_ink
from pipeline.publishing.proof.solver import solutions
from pipeline.publishing.spec_files import load_spec
from pipeline.publishing.typography import Typography
from tests.support.books import JAPANESE_FONT, text_of
from tests.support.puzzles import A_SAMURAI, EXTREME_KILLER, rows_of

DAY = datetime(2026, 1, 1, tzinfo=UTC)
# Between them, these need every technique that only their kinds have.
OTHERS = {
    "jigsaw": [
        "........9.1.36.....2....47..4.8.7.....8...9.....7.2.6..83....9.....83.4.4........"
        "112222333112222433115562433115664433155666447885566477885964477885999977888999977"
    ],
    "hyper": ["......9...1....647..2.4........2.37.2.......5.51.8........5.2..497....8...5......"],
    "samurai": [A_SAMURAI],
    "killer": [
        "SumoCueV1=18+0=6+2=11+4=7=11=16+0+0=21+11=26+13+6+7+8=15+18+11+13+13=28+23+7=21=24+18=16+29"
        "+13+23+23=8+26+27=10=16=14+39+39+23+34+26+27+37+38+38=27=9+50=16+26+27=11+38+38+49+49=10+52"
        "+52=12+55=14+49+49+60+60=18+70+63+55+65=11+75=9+77+70+70",
        "SumoCueV1=10+0=27=8=6+4=30=19+7+2+2+2+3=15+6+6=11+7+2=22+2=12+13+6+6+16=15+19+19=16+21=26+31"
        "+6+26+26=21+19+29+29+31=9+41=23+26+36+36=27+31+31=10+41+43+43+36=5+47+47=11+50=39+43+60=20"
        "+55+47+47+58=13+60+60+60+63+63+47=5+75+68+60=5+79",
        "SumoCueV1=11+0+0=9=11=17=13+6=20=25+9+9+3+4+5=14+15+8+9+9=21=7+21=16+23+15+8=9+27+20=9+30+23"
        "+23=14+8=18+36+20=9+39+39=8+34+34=16+36=23+47=13+49+42=12+52+45=18+47+47=11+58+42=26+61+45"
        "+55+55=6=11=11+61+61+61+45=9+73+66+67+68=18+78+78",
        EXTREME_KILLER,
    ],
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """Stored puzzles that need every technique, by their kinds."""
    folder = tmp_path_factory.mktemp("lessons")
    lines = {"9x9": [row["puzzle"] for row in rows_of("techniques.csv")], **OTHERS}
    with Press(folder / "stock.db", broker="", threads=1) as press:
        for kind, some in lines.items():
            (file := folder / f"{kind}.txt").write_text("\n".join(some))
            press.import_puzzles([file], kind=kind)
        press.generate({"easy": 2}, kind="4x4", seed=1)
        press.generate({"medium": 1}, kind="16x16", seed=1)
        stored = sorted(press.query(), key=lambda puzzle: puzzle.id)
    return {p.kind: tuple(each for each in stored if each.kind == p.kind) for p in stored}


class Reader:
    """It has the marks of the cells that are listed, and works out the others from the digits."""

    def __init__(self, example):
        self.layout, grid = example.board.layout, example.board.grid
        self.digits = {
            c: SYMBOLS.index(symbol) + 1 for c, symbol in enumerate(grid) if symbol != "."
        }
        cages = [set(cage.cells) for cage in self.layout.cages or ()]
        self.peers = [
            set(self.layout.peers[c]).union(*(cage for cage in cages if c in cage)) - {c}
            for c in self.layout.cells
        ]
        self.start = {
            c: set(self.layout.digits) - {self.digits.get(peer) for peer in self.peers[c]}
            for c in self.layout.cells
            if c not in self.digits
        }
        self.start |= {c: example.board.marks(c) for c in [*example.lettered, *example.surprises]}
        self.solution = [SYMBOLS.index(s) + 1 for s in solutions(self.layout, grid)[0]]
        self.marks, self.placed, self.is_lost = self.start, set(), False

    def where(self, unit, digit):
        return {cell for cell in unit.cells if digit in self.marks.get(cell, ())}

    def remove(self, cells, digits):
        self.marks = {
            c: left - set(digits) if c in cells else left for c, left in self.marks.items()
        }

    def place(self, cell, digit):
        self.placed.add((cell, digit))
        self.remove(self.peers[cell], [digit])
        self.remove([cell], set(self.layout.digits) - {digit})

    def fillings(self, cells):
        for way in product(*(sorted(self.marks[cell]) for cell in cells)):
            pairs = combinations(zip(cells, way, strict=True), 2)
            if not any(m == n and a in self.peers[b] for (a, m), (b, n) in pairs):
                yield way

    def agrees(self, key, values):
        """Sentences that only draw a conclusion are left to the check against the solution."""
        v = {
            name: each if isinstance(each, Formula | Ways) else each[0]
            for name, each in values.items()
        }
        cell, digit, unit = (v.get(name, [None])[0] for name in ("cell", "digit", "unit"))
        cells, digits = set(v.get("cells", ())), set(v.get("digits", ()))
        if key.startswith("suppose"):
            self.marks, self.placed, self.is_lost = self.start, set(), False
            self.place(cell, digit) if key == "suppose" else self.remove([cell], [digit])
            self.supposed = digit
            return digit in self.start[cell]
        if key.startswith("then-"):
            is_forced = self.where(unit, digit) <= {cell} if unit else self.marks[cell] <= {digit}
            self.place(cell, digit)
            return is_forced
        if key.startswith("by-"):
            self.remove([cell], digits)
        match key:
            case "places":
                return self.where(unit, digit) == cells
            case "marks":
                return self.start[cell] == digits
            case "last-mark":
                return len(self.marks[cell]) == 1
            case "full-house-example":
                return len(self.marks.keys() & unit.cells) == 1
            case "already-in":
                return all(digit in map(self.digits.get, each.cells) for each in v["units"])
            case "hold-only":
                return set().union(*map(self.marks.get, cells)) == digits and len(cells) == len(
                    digits
                )
            case "fit-only":
                places = set().union(*(self.where(unit, each) for each in digits))
                return places == cells and len(cells) == len(digits)
            case "rules-out" if self.placed or self.marks is not self.start:
                return not any(self.marks[each] & digits for each in cells)
            case "rules-out":
                self.remove(cells, digits)
            case "single-left":
                return self.where(unit, digit) == {cell}
            case "if-then":
                (pivot,), (other,) = v["pivot"], v["other"]
                return cell in self.peers[pivot] and self.marks[cell] == {other, digit}
            case "aligned-one" | "aligned-two":
                is_seen = cells <= self.peers[cell]
                return is_seen and all(self.marks[cell] <= set(way) for way in v["ways"].ways)
            case "swap":
                shares = {len(cells.intersection(each.cells)) for each in self.layout.units}
                return shares <= {0, 2} and all(self.marks[each] & digits for each in cells)
            case "bug-thrice":
                return len(self.where(unit, digit)) == 3
            case "clash":
                return (cell, digit) in self.placed and digit not in self.marks[cell]
            case "one-of" | "either-place" | "only-with-killer":
                return digit in (self.solution[each] for each in cells)
            case "cage-killer" | "leaves-killer":
                made = sum(self.solution[each] for each in cells)
                return made == int(v["sum"].form.split()[-1])
            case "fillings-killer":
                return self.is_every_filling(v["cells"], v["ways"].ways)
        return True

    def is_every_filling(self, formula, ways):
        def total(way):
            return sum(map(int, re.findall("-?[0-9]", formula.form.replace("–", "-").format(*way))))

        wanted = total([self.solution[cell] for cell in formula.cells])
        return [way for way in self.fillings(formula.cells) if total(way) == wanted] == list(ways)


def check(example):
    reader, sentences = Reader(example), [each for some in example.paragraphs for each in some]
    for key, values in sentences:
        assert reader.agrees(key, values), (example.step.technique, key, values)
        for formula in (each for each in values.values() if isinstance(each, Formula)):
            sides = formula.form.replace("–", "-").format(
                *(reader.solution[c] for c in formula.cells)
            )
            totals = {
                sum(map(int, re.findall("-?[0-9]+", "".join(side.split()))))
                for side in sides.split("=")
            }
            assert len(totals) == 1 or key == "cannot-make-killer", sides
    assert all(reader.solution[cell] != digit for cell, digit in example.struck)
    assert all(digit in reader.start[cell] for cell, digit in example.struck)
    assert all(reader.solution[cell] in left for cell, left in reader.start.items())
    assert (
        reader.solution[example.ringed.cell] == example.ringed.digit
        if example.ringed
        else example.struck
    )
    marked = [set(cells) for cells in example.shaded + example.outlined]
    for _, values in sentences + example.result:
        for value in values.values():
            assert set(getattr(value, "cells", ())) <= set(example.lettered)
            assert all(any({*u.cells} <= m for m in marked) for u in getattr(value, "units", ()))


def test_every_technique_has_an_example_that_a_reader_can_check(shelf):
    taught = set()
    for puzzles in shelf.values():
        lessons = lessons_for(puzzles)
        needed = {name for puzzle in puzzles for name in (*puzzle.techniques, puzzle.technique)}
        assert {lesson.technique for lesson in lessons} == needed
        for lesson in (lesson for lesson in lessons if lesson.example):
            check(lesson.example)
            assert lesson.technique in puzzles[lesson.practice - 1].techniques
            taught.add(lesson.technique)
    assert taught == set(Technique) - {Technique.NESTED_CHAINS}


def test_every_type_of_unique_loop_and_bug_can_be_taught(shelf):
    types = set()
    for puzzle in shelf["9x9"]:
        if puzzle.technique in ("unique-rectangle", "unique-loop", "bug"):
            (lesson,) = lessons_for.__wrapped__((replace(puzzle, techniques=()),))
            check(lesson.example)
            types.add(lesson.example.step.variant)
    assert types == {1, 2, 3, 4}


def test_a_long_net_is_abridged_and_says_so(shelf):
    puzzle = max(shelf["9x9"], key=lambda puzzle: puzzle.rating)
    path = kernel.solution_path(layout_of(puzzle), puzzle.puzzle)
    at = max(range(len(path)), key=lambda at: sum(map(len, path[at].chains)))
    example = worked(Board.after(layout_of(puzzle), puzzle.puzzle, path[:at]), path[at])
    keys = [key for paragraph in example.paragraphs for key, _ in paragraph]
    check(example)
    assert "abridged" in keys
    assert sum(key.startswith(("then-", "by-")) for key in keys) <= 4


def test_lessons_come_easiest_first_and_give_no_answer_away(shelf):
    lessons = lessons_for(shelf["9x9"])
    ratings = [lesson.technique.least_rating for lesson in lessons]
    assert ratings == sorted(ratings)
    for kind in ("9x9", "jigsaw", "killer"):
        for example in (lesson.example for lesson in lessons_for(shelf[kind]) if lesson.example):
            shown = re.compile(example.board.grid)
            if example.board.grid.count(".") < 70:
                assert not any(shown.fullmatch(puzzle.solution) for puzzle in shelf[kind])
            assert kind == "9x9" or example.board.layout not in map(layout_of, shelf[kind])


def typeset(puzzles, first_page=5, **keys):
    spec = load_spec(None, {"sections": [{"count": 1}], "trim": "6x9", **keys})
    frame = Frame.of(spec, Typography(spec), 100)
    return frame, lesson_pages(frame, first_page, puzzles, spec.numbers)


def printed(frame, pages):
    pdf = written(draw(pages, Sheet(frame.width, frame.height), frame.fonts, "", "", DAY))
    return [g for ink in read_ink(pdf) for g in sorted(read_grids(ink), key=lambda g: g.frame.top)]


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("4x4", {"trim": "5x8"}),
        ("16x16", {"trim": "8.5x11", "numbers": True}),
        ("hyper", {"large_print": True}),
        ("jigsaw", {"language": "de"}),
        ("samurai", {"trim": "8.5x11"}),
        ("killer", {}),
    ],
)
def test_the_printed_diagrams_are_the_examples(shelf, kind, keys):
    puzzles = shelf[kind][: 1 if kind == "killer" else None]
    frame, pages = typeset(puzzles, **keys)
    assert len(typeset(puzzles, 6, **keys)[1]) == len(pages)
    assert [bool(page.bookmark) for page in pages] == [True] + [False] * (len(pages) - 1)
    for grid, lesson in zip(printed(frame, pages), lessons_for(puzzles), strict=True):
        example, (bare, marks) = lesson.example, read_diagram(grid)
        shown = {
            (example.board.layout.cell_at[place], SYMBOLS.index(mark.symbol) + 1): mark
            for place, some in marks.items()
            for mark in some
        }
        assert bare.cells == example.board.grid
        assert {each for each, mark in shown.items() if mark.is_struck} == example.struck
        assert {each for each, mark in shown.items() if mark.is_ringed} == {example.ringed} - {None}
        assert {cell for cell, _ in shown} >= set(example.lettered)
        assert kind == "killer" or is_proper_example(grid)


@pytest.mark.parametrize("keys", [{}, {"large_print": True}], ids=["in cells", "listed"])
def test_the_proof_fails_a_diagram_that_strikes_out_the_answer(shelf, keys):
    puzzle = next(each for each in shelf["9x9"] if each.technique == "xy-wing")
    frame, pages = typeset([replace(puzzle, techniques=())], **keys)
    (example,) = (lesson.example for lesson in lessons_for((replace(puzzle, techniques=()),)))
    cell, digit = min(example.struck)
    right = solutions(example.board.layout, example.board.grid)[0][cell]
    swap = {str(digit): right, right: str(digit)}
    (grid,) = printed(frame, pages)
    assert is_proper_example(grid)

    def spoiled(each):
        is_mark = (
            isinstance(each, Text) and each.face in ("digit", "given") and each.align == "centre"
        )
        is_inside = is_mark and each.baseline > grid.frame.top
        is_small = is_inside and (each.size < 10 or each.baseline > grid.frame.bottom)
        return each._replace(text=swap.get(each.text, each.text)) if is_small else each

    (grid,) = printed(frame, [Page(list(map(spoiled, page.elements))) for page in pages])
    assert not is_proper_example(grid)


def test_a_book_with_lessons_passes_its_proof_and_lists_them(shelf):
    puzzles = [each for each in shelf["9x9"] if each.technique == "bug"][:1]
    keys = {"sections": [{"count": 1}], "lessons": True, "hints": True, "trim": "5x8"}
    spec = load_spec(None, {**keys, "phrases": {"lesson-example": "Worked out"}})
    made = volume.make_volume(Manuscript(spec, 1, False, DAY, puzzles), Path("book"))
    pages = text_of(made.files["interior.pdf"])
    assert "Solving techniques" in pages[2]
    assert any("BUG stands for" in page and "Worked out" in page for page in pages)
    assert any("Key step: BUG" in page for page in pages)
    assert not any("Swordfish" in page for page in pages)


@pytest.mark.parametrize("language", phrases.LANGUAGES)
def test_every_language_has_every_phrase_of_the_lessons(language):
    def messages(language):
        with (phrases.LESSON_LOCALES / f"{language}.po").open("rb") as file:
            return {m.context: m for m in read_po(file, abort_invalid=True) if m.id}

    own, english = messages(language), messages("en")
    assert {key: m.id for key, m in own.items()} == {key: m.string for key, m in english.items()}
    for key, message in own.items():
        found, wanted = (set(re.findall(r"\{\w+\}", t)) for t in (message.string, message.id))
        assert found == wanted, key
    words = phrases.phrases_for(language, None, {}).with_lessons([])
    assert all(words(f"technique-{each}") and words(explanation_key(each)) for each in Technique)
    if language != "ja" or JAPANESE_FONT.exists():
        font = {"font": JAPANESE_FONT} if language == "ja" else {}
        fonts = Typography(
            load_spec(None, {"sections": [{"count": 1}], "language": language, **font})
        )
        assert fonts.width("".join(m.string for m in own.values()) + "+–=", 10, "bold")


def test_a_translation_needs_the_lessons_phrases_only_for_lessons(shelf, run):
    entries = run("phrases", "--language", "de").stdout.split("\n\n")
    classic = [e for e in entries if not re.search('msgctxt "lesson-.*-killer"', e)]
    Path("sv.po").write_text("\n\n".join(classic))
    Path("old.po").write_bytes(phrases.built_in_file("de").read_bytes())
    assert (
        typeset(shelf["4x4"], language="sv", translations="sv.po")[1][0].bookmark
        == "Lösungstechniken"
    )
    assert typeset([], language="sv", translations="old.po")[1] == []
    for puzzles, file in ((shelf["4x4"], "old.po"), (shelf["killer"], "sv.po")):
        with pytest.raises(PressError, match=rf"{file}: lacks \d+ phrases that `lessons` needs"):
            typeset(puzzles, language="sv", translations=file)
