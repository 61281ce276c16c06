"""A newly picked book rises, whatever the stock, and an old one is picked as it always was."""

from itertools import pairwise
from statistics import median

import pytest

from benchmarks.fit_spreads import sample
from pipeline import Filter, JobStopped, Press
from pipeline.jobs.actions import book
from pipeline.jobs.actions.shared.book import SHARED_BOOK
from pipeline.kinds import CLASSIC, KINDS
from pipeline.model.levels import Level
from pipeline.publishing import selection
from pipeline.publishing.spreads import bands_of, openings_of, usual_spread
from pipeline.store.job_transaction import JobState

# An earlier release gave these for `OLD`, from an empty database.
OLD = {"title": "Old", "seed": 5, "volumes": 2}
OLD_IDS = [
    ["4ZGAK3NWZ23AMCPJ", "A8BX7CETXESQNADT", "0CQE99JRJ5GMHN9M"],
    ["XTT726ZYZH81SJSW", "EQAVCCJFAQP9A05Q", "BVN5B0CRSY9F25D9"],
]


@pytest.fixture(autouse=True)
def no_pages(monkeypatch):
    """A build ends once its puzzles are in the ledger."""

    def end(producer, folder):
        producer.change(lambda job: job.change(state=JobState.DONE))

    monkeypatch.setattr(book, "_build", end)


@pytest.fixture
def local():
    with Press("test.db", threads=1) as opened:
        yield opened


def section(level, count, **keys):
    return {"level": level, "count": count, **keys}


def build(press, *sections, title="Rising", seed=1, **keys):
    press.book(out=title, title=title, seed=seed, sections=list(sections), **keys)
    return volumes_of(press, title)


def volumes_of(press, title):
    with press._backend.store().catalogue.reading() as ledger:
        return [ledger.puzzles_of(issue.id) for issue in ledger.issues_of(title)]


def steps(puzzles):
    return [later.minutes - earlier.minutes for earlier, later in pairwise(puzzles)]


def falls(puzzles):
    """Lists the numbers of the puzzles that are quicker than the one before."""
    return [number for number, step in enumerate(steps(puzzles), 2) if step < 0]


def ids(volumes):
    return [[puzzle.id for puzzle in volume] for volume in volumes]


def test_every_volume_rises_through_all_levels_with_nothing_left_over(local):
    counts = dict.fromkeys(Level, 5) | {Level.EASY: 10, Level.EXTREME: 2}
    volumes = build(local, *(section(*each) for each in counts.items()), volumes=2)
    for volume in volumes:
        assert [p.level for p in volume] == [level for level in Level for _ in range(counts[level])]
        # The two extreme puzzles stand far apart in a wide band.
        assert (falls(volume), max(steps(volume[:-2])) < 5) == ([], True)
        clues = [puzzle.clues for puzzle in volume if puzzle.level is Level.EASY]
        assert min(clues[:2]) >= 33 > max(clues[2:4]) >= min(clues[2:4]) >= 30 > median(clues[4:])
    assert median(abs(a.minutes - b.minutes) for a, b in zip(*volumes, strict=True)) < 0.5
    assert local.count(Filter(used=False)) == 0


def test_a_plain_stock_lacks_only_the_opening_and_what_is_left_makes_no_gap(local):
    local.generate({"easy": 60, "hard": 150, "expert": 60}, seed=2)
    (volume,) = build(local, section(["easy", "hard"], 20), section("expert", 10))
    assert (falls(volume), volume[0].clues >= 33) == ([], True)
    assert local.count() - 270 <= 4
    assert {puzzle.job for puzzle in map(local.find, ids([volume[4:]])[0])} == {1}

    local.export("middle.txt", Filter(level="hard", minutes="20-25", used=False), publish="Post")
    (rest,) = build(local, section("hard", 24), title="Rest")
    assert sum(21 <= puzzle.minutes <= 24 for puzzle in rest) == 8


def test_equal_sections_rise_as_one_and_each_kind_by_itself(local):
    six, hard = section("easy", 3, kind="6x6"), section("hard", 3)
    (volume,) = build(local, hard, six, hard, six, section("medium", 2), section("expert", 2))
    small, classic = ([p for p in volume if p.kind == kind] for kind in ("6x6", "9x9"))
    assert (falls(small), small[0].clues, falls(classic)) == ([], 14, [7])


def test_a_section_keeps_its_own_filter_and_its_neighbours_fit_round_it(local):
    few, plain = section("easy", 4, clues="26-28"), section("medium", 4)
    (volume,) = build(local, few, plain, section("hard", 4, symmetry="none"))
    assert (falls(volume), {puzzle.clues for puzzle in volume[:4]} <= {26, 27, 28}) == ([], True)
    assert {puzzle.symmetry for puzzle in volume[8:]} == {"none"}


def test_a_section_that_is_too_scarce_to_narrow_is_filled_as_it_comes(local, monkeypatch):
    monkeypatch.setattr("pipeline.publishing.parts._PATIENCE", 1)
    (volume,) = build(local, section("medium", 2), section("hard", 2, needs="naked-pair"))
    assert all("naked-pair" in puzzle.techniques for puzzle in volume[2:])
    assert "short" in {job.state for job in local.jobs()}


def test_a_fixed_stock_is_used_whole_and_no_other_section_takes_from_it(press):
    press.generate({"hard": 6}, seed=3)
    named = [puzzle.id for puzzle in press.query(sort="minutes")][2:]
    (volume,) = build(press, section("hard", 2), {"id": named, "count": 4})
    assert (ids([volume[2:]]), falls(volume)) == ([named], [])
    (best,) = build(press, section("hard", 3, reprint="Rising"), title="Best")
    assert (falls(best), set(ids([best])[0]) < set(ids([volume])[0])) == ([], True)


def test_a_second_series_with_the_same_seed_rises_too(local, monkeypatch):
    monkeypatch.setattr("pipeline.publishing.parts._PATIENCE", 30)
    for title in ("First", "Second"):
        (volume,) = build(local, section("easy", 100, kind="6x6"), title=title)
        assert volume[0].clues == 14
    assert {job.state for job in local.jobs()} == {"done"}


def test_a_seed_gives_the_same_series_with_other_threads_and_after_a_pause(local, monkeypatch):
    monkeypatch.setattr(selection, "_MOST_VOLUMES", 2)
    sections = section("easy", 2), section("medium", 2, symmetry="none")
    wanted = build(local, *sections, volumes=3)
    assert [falls(volume) for volume in wanted] == [[], [], []]
    with Press("other.db", threads=3) as other:
        with pytest.raises(JobStopped):
            build(other, *sections, volumes=3, watch=lambda job: job.id == 3 and other.pause(1))
        assert other.resume(1).state == "done"
        assert ids(volumes_of(other, "Rising")) == ids(wanted)


def test_a_book_that_need_not_rise_is_picked_as_before_and_can_grow(local):
    sections = section("easy", 2), section("medium", 1)
    assert ids(build(local, *sections, rising=False, **OLD)) == OLD_IDS
    *old, new = build(local, *sections, **OLD | {"volumes": 3})
    assert (ids(old), falls(new), new[0].clues >= 33) == (OLD_IDS, [], True)


def test_a_stored_job_of_an_earlier_release_is_picked_as_before(local):
    keys = OLD | {"sections": [section("easy", 2), section("medium", 1)]}
    row, store = local._start_book(None, "old", False, False, keys, False), local._backend.store()
    with store.jobs.changing(row.id) as job:
        job.change(settings={k: v for k, v in row.settings.items() if k != "may_rise"})
    local.pause(row.id)
    assert local.resume(row.id).state == "done"
    assert ids(volumes_of(local, "Old")) == OLD_IDS
    shared = store.jobs.get(row.id)
    shared.settings.update(shared_root="shared", out_place=None)
    assert not SHARED_BOOK.settings(shared).may_rise


@pytest.mark.parametrize("kind", [name for name, kind in KINDS.items() if not kind.runs_out])
def test_each_level_keeps_a_fair_part_of_itself_in_a_book_of_all(kind):
    beginner, *others = (usual_spread(kind, level) for level in KINDS[kind].levels)
    bands = bands_of([beginner, *openings_of(kind).values(), *others])
    assert min(band.held for band in bands) >= 0.3


def test_the_table_of_spreads_is_that_of_this_generator_and_rater():
    puzzles, _ = sample(CLASSIC, Level.MEDIUM)
    usual = usual_spread("9x9", "medium").quantile(0.5) / 10
    assert median(puzzle.minutes for puzzle in puzzles) == pytest.approx(usual, abs=0.15)
