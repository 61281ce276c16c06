"""Whatever way a query takes, it gives what a plain reading of all the rows would."""

import logging
from collections import Counter
from contextlib import closing
from itertools import combinations
from random import Random
from statistics import mean

import pytest

from pipeline import Filter, Press, PressError
from pipeline.model.ranges import parse_range
from pipeline.store import planning
from pipeline.store.bitmaps import planes, upkeep
from tests.support.puzzles import PUZZLE
from tests.support.sql import connect, sql

CHOICES = {
    "kind": ["9x9", "6x6", "killer"],
    "level": [["easy"], ["hard"], ["medium", "expert"], ["extreme"]],
    "rating": ["-1.5", "2-4.2", "2.6", "2.55-2.65", "9-"],
    "minutes": ["-13", "15.5-22", "25-"],
    "clues": ["-26", "27-29", "30", "200-"],
    "symmetry": ["rotate180", "mirror"],
    "needs": [["naked-single"], ["pointing", "direct-hidden-pair"], ["jellyfish"]],
    "avoids": [["direct-hidden-pair"], ["claiming", "naked-pair"], ["full-house"]],
    "used": [True, False],
    "imported": [True, False],
    "tag": ["own", ""],
    "job": [0, 1, 2, 2**40],
}
SORTS = [
    sign + name for name in ("id", "rating", "minutes", "clues", "added") for sign in ("", "-")
]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    for module, sizes in (
        (upkeep, {"BLOCK": 32, "MOST_PENDING": 16, "FAR_BEHIND": 80, "_WORTH_A_WORD": 100}),
        (planning, {"_FEW": 4}),
        (planes, {"_FEW_MORE": 1}),
    ):
        for name, size in sizes.items():
            monkeypatch.setattr(module, name, size)


@pytest.fixture
def stocked(press):
    press.generate({"easy": 60, "medium": 40, "hard": 40, "expert": 20}, seed=1)
    press.generate({"easy": 20}, kind="6x6", symmetry="mirror", seed=1)
    press.import_puzzles([PUZZLE], tag="own")
    press.export("week.txt", Filter(level="easy,hard"), limit=30, publish="Post")
    return press


def rows_of(db):
    names = (
        "id kind level rating minutes clues symmetry technique techniques tag job_id source number"
    )
    used = {key for (key,) in sql(db, "SELECT puzzle_id FROM entries")}
    found = sql(db, f"SELECT {', '.join(names.split())} FROM puzzles")
    return [dict(zip(names.split(), row, strict=True), used=row[0] in used) for row in found]


def meets(row, name, wanted):
    techniques = set(row["techniques"].split())
    if name in ("rating", "minutes", "clues"):
        return parse_range(name, wanted).holds(row[name])
    if name in ("needs", "avoids"):
        return all((each in techniques) == (name == "needs") for each in wanted)
    own = row | {"job": row["job_id"], "imported": row["source"] is not None}
    return own[name] in wanted if name == "level" else own[name] == wanted


def assert_agrees(press, db, queries):
    rows, random = rows_of(db), Random(queries)
    for _ in range(queries):
        names = random.sample(list(CHOICES), random.randint(0, 2))
        asked = {name: random.choice(CHOICES[name]) for name in names}
        where, sort = Filter(**asked), random.choice(SORTS)
        field = sort.lstrip("-").replace("added", "number")
        ordered = sorted(rows, key=lambda r: (r[field], r["number"]), reverse=sort[0] == "-")
        ids = [row["id"] for row in ordered]
        matching = {r["id"] for r in rows if all(meets(r, *each) for each in asked.items())}
        start, limit = random.choice([0, random.randrange(len(rows))]), random.choice([1, 7, None])
        found = press.query(where, sort=sort, limit=limit, after=(start and ids[start - 1]) or None)
        wanted = [key for key in ids[start:] if key in matching][:limit]
        assert [puzzle.id for puzzle in found] == wanted, (asked, sort, start, limit)
        assert press.count(where) == len(matching), asked
    drawn = {puzzle.id for puzzle in press.query(Filter(used=False), sample=25, seed=1)}
    assert len(drawn) == 25 and drawn <= {row["id"] for row in rows if not row["used"]}


def test_any_filter_sort_and_page_is_right(stocked, db):
    assert sql(db, "SELECT count(DISTINCT block) FROM bitmaps")[0][0] >= 5
    assert_agrees(stocked, db, 150)


def test_a_users_own_sql_shows_at_once_and_after_it_is_saved(stocked, db):
    sql(db, "CREATE TABLE kept AS SELECT * FROM puzzles WHERE number BETWEEN 40 AND 44")
    sql(db, "UPDATE puzzles SET rating = 9.9, tag = 'own', clues = 30 WHERE number IN (3, 70, 71)")
    sql(db, "DELETE FROM entries WHERE number < 9 OR puzzle_id IN (SELECT id FROM kept)")
    sql(db, "DELETE FROM puzzles WHERE number BETWEEN 40 AND 44 OR number > 176")
    assert_agrees(stocked, db, 40)
    stocked.generate({"easy": 20}, seed=2)  # On SQLite these take the numbers of deleted rows.
    assert sql(db, "SELECT count(*) FROM bitmap_changes WHERE first < 100") == [(0,)]
    sql(db, "INSERT INTO puzzles SELECT * FROM kept")
    assert_agrees(stocked, db, 41)


def test_a_vast_gap_between_row_numbers_is_skipped(stocked, db):
    sql(db, "UPDATE puzzles SET number = number + 1000000000000000 WHERE number > 170")
    sql(db, "DELETE FROM bitmaps")
    assert_agrees(stocked, db, 10)


def test_a_row_that_commits_late_is_not_lost(postgres):
    db = postgres.new_database()
    with Press(db, threads=1) as press, closing(connect(db)) as slow:
        press.generate({"easy": 1}, seed=1)
        slow.execute("BEGIN")
        names = "kind, puzzle, solution, symmetry, level, rating, lower_bound, techniques, minutes"
        slow.execute(
            f"INSERT INTO puzzles (id, clues, rater_version, {names}) "
            f"SELECT 'LATE', 70, 1, {names} FROM puzzles"
        )
        press.generate({"easy": 40}, seed=2)
        assert sql(db, "SELECT max(block) FROM bitmaps") == [(1,)]
        slow.execute("COMMIT")
        assert press.count(Filter(clues=70)) == 1


def test_many_notes_that_postgres_does_not_expect_are_taken_without_a_join(postgres, monkeypatch):
    db = postgres.new_database()
    monkeypatch.setattr(upkeep, "FAR_BEHIND", 32_768)
    with Press(db, threads=1) as press:
        press.generate({"easy": 40}, seed=1)
        sql(db, "ALTER TABLE bitmap_changes SET (autovacuum_enabled = off)")
        sql(db, "ANALYZE bitmap_changes")
        notes = "SELECT 1, 1, true FROM generate_series(1, 200000)"
        sql(db, f"INSERT INTO bitmap_changes (first, last, only_used) {notes}")
        assert press.count(Filter(used=False)) == 40
        assert sql(db, "SELECT count(*) FROM bitmap_changes") == [(0,)]


def test_an_old_store_gets_its_bitmaps_with_reports_of_progress(stocked, db, caplog):
    sql(db, "DELETE FROM bitmaps")
    with caplog.at_level(logging.INFO, "pipeline.progress"):
        stocked.upgrade()
    done = [record.done for record in caplog.records if record.name == "pipeline.progress"]
    assert done == sorted(set(done)) and len(done) > 2 and done[-1] > 180
    assert_agrees(stocked, db, 10)


def test_a_store_that_cannot_be_written_is_read_without_bitmaps(stocked, db, monkeypatch):
    def refuse(database):
        raise PressError("It is read-only.")

    sql(db, "DELETE FROM bitmaps")
    monkeypatch.setattr("pipeline.store.database.Database.write", refuse)
    assert_agrees(stocked, db, 20)
    assert sql(db, "SELECT count(*) FROM bitmaps") == [(0,)]


def test_samples_overlap_as_chance_has_it_and_rest_on_the_ids_alone(stocked, db):
    def drawn(seed):
        return {puzzle.id for puzzle in stocked.query(sample=45, seed=seed)}

    samples = list(map(drawn, range(20)))
    overlaps = [len(one & other) for one, other in combinations(samples, 2)]
    # Chance gives 11.2, with a standard deviation of 2.5.
    assert 10 < mean(overlaps) < 12.5 and min(overlaps) >= 2 and max(overlaps) <= 22
    sql(db, "UPDATE puzzles SET number = 1000 - number")
    assert drawn(0) == samples[0]
    assert len(list(stocked.query(Filter(book="Post"), sample=500))) == 30
    assert len(list(stocked.query(Filter(book="Post", level="easy"), sample=3))) == 3


def test_the_stock_is_counted_by_any_field(stocked, db):
    rows = [row for row in rows_of(db) if row["level"] != "medium"]
    for field in ("rating", "clues", "technique", "techniques", "kind"):
        pairs = [
            (v, r["used"])
            for r in rows
            for v in (r[field].split() if field == "techniques" else [r[field]])
        ]
        tallies = stocked.stats_by(field, Filter(level="beginner,easy,hard,expert"))
        assert {t.value: t.total for t in tallies} == Counter(value for value, _ in pairs)
        assert {t.value: t.used for t in tallies if t.used} == Counter(
            v for v, used in pairs if used
        )
    assert [tally.value for tally in stocked.stats_by("Level")] == [
        "easy",
        "medium",
        "hard",
        "expert",
    ]
    with pytest.raises(PressError, match="Choose from: rating"):
        stocked.stats_by("colour")


def test_the_command_names_its_column_after_the_field(run):
    run("generate", "--level", "easy:3", "--level", "hard:2")
    printed = run("stats", "--by", "kind", "--level", "hard", "--format", "csv").stdout
    assert printed == "kind,total,used,unused\n9x9,2,0,2\n"
