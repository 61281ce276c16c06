"""Themes, and the choices that change how pages look. `make_volume` proofs what it lays out."""

import json
import re
import shutil
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import pypdfium2
import pytest

from pipeline import Press, PressError
from pipeline.figures.elements import INCH, Line, Polygon, Shape, Text, with_single_digits
from pipeline.kinds import KINDS, kind_named
from pipeline.publishing import shapes
from pipeline.publishing.font_files import SHAPES_FONT, built_in_fonts
from pipeline.publishing.pages.examples import example_for
from pipeline.publishing.pages.how_to_play import how_to_play
from pipeline.publishing.pages.interior import typeset
from pipeline.publishing.pages.plan import plan_book
from pipeline.publishing.phrases import LANGUAGES, phrases_for
from pipeline.publishing.preview import stand_in
from pipeline.publishing.proof.ink import read_ink
from pipeline.publishing.spec_files import load_spec
from pipeline.publishing.theme import THEMES, theme_file, theme_of
from pipeline.publishing.volume import make_volume
from tests.support.covers import Drawn

NOWHERE = Path("book")


def book_of(*sections, **keys):
    """Has sample puzzles of each kind, which are quick to make."""
    rows = [{"kind": kind, "level": level, "count": count} for kind, level, count in sections]
    return stand_in(load_spec(None, {"sections": rows, **keys}))


def puzzle_page(book):
    plan = plan_book(book.spec)
    number = plan.puzzle_slots[0].page
    return typeset(plan, book, only={number})[number - 1].elements


def text_of(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


@pytest.mark.parametrize("theme", THEMES[1:])
def test_every_theme_prints_every_kind(theme):
    sections = ((name, "easy", 1) for name in KINDS)
    made = make_volume(book_of(*sections, theme=theme, printer="lulu", trim="8.5x11"), NOWHERE)
    assert (made.manifest.theme, made.manifest.large_print) == (theme, theme == "large-print")
    assert theme_of(theme).fonts.regular.stem.split("-")[0].encode() in made.files["interior.pdf"]


@pytest.mark.parametrize("theme", THEMES[1:])
def test_lessons_pass_their_proof_in_every_theme(manuscript, stock, theme):
    book = manuscript(2, theme=theme, lessons=True)
    hard = [puzzle for puzzle in stock if puzzle.level == "diabolical"][:2]
    made = make_volume(replace(book, puzzles=hard), NOWHERE)
    assert "Solving techniques" in "".join(text_of(made.files["interior.pdf"]))


def test_the_themes_differ_in_type_furniture_and_cover():
    fonts = "fonts.regular", "fonts.title", "fonts.digit"
    pages = "pages.running_head", "pages.caption", "pages.opener", "pages.level_marks"
    traits = map(attrgetter(*fonts, *pages, "cover.layout"), map(theme_of, THEMES))
    assert all(len(set(choices)) == len(THEMES) for choices in zip(*traits, strict=True))


def test_a_printed_theme_can_be_changed_and_built_with(run):
    assert all(name in run("themes").stdout for name in THEMES)
    Path("design").mkdir()
    shutil.copy(built_in_fonts()["Nunito-Bold"], "design/Own.ttf")
    text = run("themes", "Classic").stdout.replace('"DMSerifDisplay-Regular"', '"Own.ttf"')
    Path("design/mine.toml").write_text(text, "utf-8-sig", newline="\r\n")
    run("book", "--level", "easy:2", "--theme", "design/mine.toml", "--out", "out")
    cover = Path("out/volume-01/cover.pdf").read_bytes()
    assert b"Nunito" in cover
    assert b"DMSerif" not in cover


def test_a_theme_needs_only_its_changes_and_a_job_keeps_them():
    Path("design").mkdir()
    Path("design/mine.toml").write_text('Based-On = "Large Print"\n[Cover]\nLayout = "Tiles"')
    Path("design/book.toml").write_text('theme = "mine.toml"\n[[sections]]\ncount = 1')
    keys = json.loads(json.dumps(load_spec("design/book.toml", {}).as_keys()))
    shutil.rmtree("design")
    design, base = load_spec(None, keys).design, theme_of("large-print")
    assert (design.cover.layout, design.cover.colours) == ("tiles", base.cover.colours)
    assert design.pages == base.pages


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"tiles"', '"waves"', "mine.toml: cover.layout: .*'tiles', 'frame'"),
        ('"#14467d"', '"navy"', "mine.toml: cover.colours: must be like #1d4e89"),
        ("text_size = 1.0", "text_size = 9", "pages.text_size: .*1.3"),
        ("headings =", "heddings =", "pages.heddings: unknown key"),
        (
            '"SourceSansPro-Bold"',
            '"Comic"',
            "fonts.bold: 'Comic' is neither a font file nor one of",
        ),
        ('"SourceSansPro-Bold"', '"Gone.ttf"', "fonts.bold: no such file"),
        (theme_file("modern").read_text(), "", "mine.toml: it is empty"),
        ("[pages]", "[pages", "mine.toml: not valid TOML: .*line"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_in_a_theme_names_the_file_and_the_key(old, new, message):
    Path("mine.toml").write_text(theme_file("modern").read_text().replace(old, new))
    with pytest.raises(PressError, match=message):
        Press().book(out="out", theme="mine.toml", sections=[{"level": "easy", "count": 1}])


@pytest.mark.parametrize("theme", THEMES[1:])
def test_letters_that_a_theme_lacks_are_set_in_the_default_font(theme):
    book = book_of(("9x9", "easy", 1), theme=theme, title="Σουντόκου")
    assert "Σουντόκου" in text_of(make_volume(book, NOWHERE).files["interior.pdf"])[0]


def test_shapes_take_the_place_of_digits_in_grids_rules_and_hints():
    keys = {"theme": "children", "shapes": True, "hints": True}
    book = book_of(("4x4", "easy", 1), ("jigsaw", "easy", 1), **keys)
    made = make_volume(book, NOWHERE)
    pages, (small, jigsaw) = text_of(made.files["interior.pdf"]), made.manifest.puzzles
    assert len(re.findall("[●▲■★]", pages[small.page - 1])) == small.clues
    assert not re.search("[●▲■★]", pages[jigsaw.page - 1])
    assert "Draw one shape" in pages[3]
    assert re.search(r"Start with\s+[●▲■★]", "".join(pages))
    assert not any("digit" in page for page in (pages[3], pages[small.page - 2]))


def test_a_shape_in_a_title_is_on_the_spine_too():
    drawn = Drawn(book_of(("6x6", "easy", 200), shapes=True, printer="kdp", title="Star ★ Sudoku"))
    spine, (ink,) = drawn.panels.spine, read_ink(drawn.pdf())
    words = sorted((w.top, w.text) for w in ink.words if spine.x < w.left < spine.right)
    assert [text for _, text in words[:3]] == ["Star", "★", "Sudoku"]


def test_the_font_of_shapes_is_what_its_module_draws():
    assert SHAPES_FONT.read_bytes() == shapes.font_bytes()


@pytest.mark.parametrize("language", LANGUAGES)
def test_simple_words_replace_the_usual_ones_unless_the_user_has_their_own(language):
    usual, simple = phrases_for(language, None, {}), phrases_for(language, None, {}, True)
    assert simple("go-on") == usual("go-on-simple") != usual("go-on")
    assert phrases_for(language, None, {"go-on": "Mine"}, True)("go-on") == "Mine"


def test_ids_par_and_levels_can_be_hidden():
    sections = ("9x9", "easy", 2), ("9x9", "hard", 2)
    book = book_of(*sections, hide="IDs, par,level marks")
    files = make_volume(book, NOWHERE).files
    text = " ".join(text_of(files["interior.pdf"]) + text_of(files["cover.pdf"]))
    assert not re.search(f"{book.puzzles[0].id}|[Pp]ar\\b", text)
    assert not any(isinstance(each, Shape) and each.oval for each in puzzle_page(book))
    made = make_volume(book_of(*sections, hide=["levels"]), NOWHERE)
    assert "Easy\r" not in text_of(made.files["interior.pdf"])[made.manifest.puzzles[0].page - 1]


@pytest.mark.parametrize(("levels", "marks"), [("hard", []), ("easy hard expert", [1, 0, 0])])
def test_level_marks_count_the_books_own_levels(levels, marks):
    elements = puzzle_page(book_of(*(("9x9", level, 1) for level in levels.split())))
    assert [e.fill is not None for e in elements if isinstance(e, Shape) and e.oval] == marks


@pytest.mark.parametrize("theme", THEMES[:2])
@pytest.mark.parametrize("large_print", [False, True])
def test_grids_side_by_side_share_the_room_evenly(theme, large_print):
    book = book_of(
        ("9x9", "easy", 60), theme=theme, printer="kdp", trim="8.5x11", large_print=large_print
    )
    plan = plan_book(book.spec)
    for page, _, arrangement in (plan.puzzle_slots[0], plan.answer_slots[0]):
        if arrangement.columns > 1:
            across, down = arrangement.gaps(plan.frame.body(page))
            assert across > 0.28 * INCH
            assert down <= across


def test_an_answers_caption_keeps_clear_of_the_next_number():
    book = book_of(("9x9", "easy", 4), trim="8.5x11", large_print=True)
    made = make_volume(book, NOWHERE)
    ink = list(read_ink(made.files["interior.pdf"]))[made.manifest.puzzles[0].answer_page - 1]
    pointer = next(word for word in ink.words if word.text.startswith("from page"))
    number = next(
        word for word in ink.words if word.left > pointer.right and abs(word.top - pointer.top) < 5
    )
    assert number.text == "2"
    assert number.left - pointer.right > INCH


@pytest.mark.parametrize(("trim", "count"), [("5x8", 15), ("6x9", 24), ("8.5x11", 30)])
def test_compact_answers(manuscript, trim, count):
    made = make_volume(manuscript(31, trim=trim, compact_answers=True), NOWHERE)
    pages = [entry.answer_page for entry in made.manifest.puzzles]
    assert pages.count(pages[0]) == count


def test_large_print_and_small_boxes_have_heavier_lines():
    def weights(kind, **keys):
        elements = puzzle_page(book_of((kind, "easy", 1), puzzles_per_page=1, **keys))
        return sorted({e.weight for e in elements if isinstance(e, Line) and e.x1 == e.x2})

    (thin, heavy), (large_thin, large_heavy) = weights("9x9"), weights("9x9", large_print=True)
    assert large_thin >= 1.5 * thin
    assert large_heavy > 1.2 * heavy
    assert weights("4x4")[1] > 5 * thin
    elements = with_single_digits(puzzle_page(book_of(("9x9", "easy", 1), large_print=True)))
    assert sum(isinstance(each, Text) and each.face == "given" for each in elements) >= 17


@pytest.mark.parametrize("name", ["9x9", "9x9-x", "hyper", "jigsaw", "samurai"])
def test_a_worked_example_shades_every_line_that_it_cites(name):
    spec, example = book_of((name, "easy", 1)).spec, example_for(kind_named(name))
    pages = how_to_play(plan_book(spec).frame, 4, spec)
    (shading,) = (e for page in pages for e in page.elements if isinstance(e, Polygon))
    assert len(shading.contours) == len({cell for unit in example.blockers for cell in unit.cells})


def test_quotes_are_curly_and_numbers_are_written_as_the_language_writes_them():
    english, german, spanish = (phrases_for(language, None, {}) for language in ("en", "de", "es"))
    typed = "Mum's 'best' \"big\" puzzles of the '90s, 6' wide, for the kids' trips"
    curly = "Mum’s \u2018best’ “big” puzzles of the ’90s, 6' wide, for the kids’ trips"
    assert english.with_quotes(typed) == curly
    assert [words.number(1000) for words in (english, german, spanish)] == [
        "1,000",
        "1.000",
        "1000",
    ]
    assert spanish.number(10_000) == "10.000"


def test_a_variety_cover_shows_and_names_its_kinds():
    kinds = "9x9", "killer", "jigsaw", "samurai"
    drawn = Drawn(book_of(*((kind, "easy", 1) for kind in kinds)))
    assert {"Classic", "Killer", "Jigsaw", "Samurai"} <= {text.text for text in drawn.words}
