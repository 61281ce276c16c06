"""Lists the techniques that a volume needs, and finds the clearest example of each in it."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from pipeline.engine import kernel
from pipeline.kinds import CLASSIC, KINDS, kind_named, layout_of
from pipeline.model.board import Board
from pipeline.model.layout import Layout, Role
from pipeline.model.records import Puzzle
from pipeline.model.steps import Step, Technique
from pipeline.publishing.lessons import chains, patterns, sums, uniqueness
from pipeline.publishing.lessons.disguises import in_disguise
from pipeline.publishing.lessons.example import Example, Ways
from pipeline.publishing.lessons.samurai import in_one_grid

T = Technique

_CELLS_SEARCHED = 1600  # The puzzles that are searched for a technique have so many cells in all.
_STEPS_WORKED = 30  # So many of their steps are worked out and compared.
_DISGUISES = 3  # The best classic puzzle is tried in so many, since some make a tidier diagram.

_WORKERS: dict[Callable[[Example], None], tuple[Technique, ...]] = {
    patterns.full_house: (T.FULL_HOUSE,),
    patterns.hidden_single: (T.HIDDEN_SINGLE,),
    patterns.naked_single: (T.NAKED_SINGLE,),
    patterns.locked: (T.DIRECT_POINTING, T.DIRECT_CLAIMING, T.POINTING, T.CLAIMING),
    patterns.naked_set: (T.NAKED_PAIR, T.NAKED_TRIPLE, T.NAKED_QUAD),
    patterns.hidden_set: (
        *(T.DIRECT_HIDDEN_PAIR, T.DIRECT_HIDDEN_TRIPLE),
        *(T.HIDDEN_PAIR, T.HIDDEN_TRIPLE, T.HIDDEN_QUAD),
    ),
    patterns.fish: (T.X_WING, T.SWORDFISH, T.JELLYFISH),
    patterns.wing: (T.XY_WING, T.XYZ_WING),
    patterns.aligned: (T.ALIGNED_PAIR, T.ALIGNED_TRIPLE),
    patterns.leftovers: (T.LAW_OF_LEFTOVERS, T.IMPLIED_UNIT),
    uniqueness.unique_loop: (T.UNIQUE_RECTANGLE, T.UNIQUE_LOOP),
    uniqueness.bug: (T.BUG,),
    chains.cycle: (T.X_CYCLE, T.Y_CYCLE, T.MIXED_CYCLE),
    chains.chain: (
        *(T.X_CHAIN, T.FORCING_CHAIN, T.NISHIO, T.CELL_CHAINS, T.REGION_CHAINS),
        *(T.DYNAMIC_CHAINS, T.DYNAMIC_CHAINS_PLUS, T.CAGE_CHAINS),
    ),
    sums.placement: (T.LAST_IN_CAGE, T.RULE_OF_45),
    sums.cage_combinations: (T.CAGE_COMBINATIONS,),
    sums.fillings: (
        *(T.COMBINATION_FILTER, T.INNIES_AND_OUTIES, T.SPLIT_CAGE, T.INNIE_OUTIE_DIFFERENCE),
    ),
    sums.cage_pointing: (T.CAGE_POINTING,),
    sums.cage_claiming: (T.CAGE_CLAIMING,),
    sums.clash: (T.CLASHING_COMBINATIONS,),
    sums.killer_set: (T.KILLER_SET,),
    sums.cage_blocking: (T.CAGE_BLOCKING,),
}
_WORKER_OF = {each: worker for worker, some in _WORKERS.items() for each in some}


class Lesson(NamedTuple):
    technique: Technique
    example: Example | None  # There is none of nested chains, which the rater cannot make.
    practice: int  # This is the number of the first puzzle that needs the technique.


class _Sighting(NamedTuple):
    source: Puzzle
    layout: Layout  # This and the clues may be in disguise.
    clues: str
    path: list[Step]
    at: int


@lru_cache(16)
def lessons_for(puzzles: tuple[Puzzle, ...]) -> list[Lesson]:
    """Gives a lesson for each technique that any of the puzzles needs, easiest first."""
    users: dict[Technique, list[int]] = {}
    for index, puzzle in enumerate(puzzles):
        for name in {*puzzle.techniques, puzzle.technique} - {None}:
            users.setdefault(Technique(str(name)), []).append(index)
    paths: dict[str, list[Step]] = {}
    ranked = []
    for technique, indexes in users.items():
        some = sorted((puzzles[index] for index in indexes), key=_plainness)
        example = _example_of(technique, some, paths)
        rating = kind_named(some[0].kind).least_rating(technique) or technique.least_rating
        order = rating, list(Technique).index(technique)
        ranked.append((order, Lesson(technique, example, indexes[0] + 1)))
    return [lesson for _, lesson in sorted(ranked)]


def worked(board: Board, step: Step) -> Example:
    _WORKER_OF[step.technique](example := Example(board, step))
    return example.finish()


def _plainness(puzzle: Puzzle) -> tuple[object, ...]:
    """A classic grid is best, and then one with the fewest other things to look at."""
    layout = kind_named(puzzle.kind).layout
    is_odd = layout.lacks_cages, layout.width > CLASSIC.layout.width, layout.structure
    return *is_odd, abs(layout.width - 9), list(KINDS).index(puzzle.kind), puzzle.rating, puzzle.id


def _example_of(
    technique: Technique, puzzles: list[Puzzle], paths: dict[str, list[Step]]
) -> Example | None:
    """Finds the puzzle with the clearest step, and then works that step in disguise."""
    if not (sightings := list(_in_first_few(technique, puzzles, paths))):
        return None
    source = _clearest(sightings)[0]
    random, found = Random(f"{source.id} {technique}"), []
    for _ in range(_DISGUISES if source.kind == CLASSIC.name else 1):
        layout, clues = in_disguise(source, random)
        path = kernel.solution_path(layout, clues)
        found += _sightings(technique, _Sighting(source, layout, clues, path, 0))
    return _clearest(found)[1] if found else None


def _in_first_few(
    technique: Technique, puzzles: list[Puzzle], paths: dict[str, list[Step]]
) -> Iterator[_Sighting]:
    """Yields the technique's steps in the first few puzzles, which are all of one kind."""
    searched = 0
    for puzzle in puzzles if technique in _WORKER_OF else []:
        if searched >= _CELLS_SEARCHED or (searched and puzzle.kind != puzzles[0].kind):
            return
        layout = layout_of(puzzle)
        if puzzle.id not in paths:
            paths[puzzle.id] = kernel.solution_path(layout, puzzle.puzzle)
        found = _sightings(technique, _Sighting(puzzle, layout, puzzle.puzzle, paths[puzzle.id], 0))
        yield from found
        searched += len(puzzle.puzzle) * bool(found)


def _sightings(technique: Technique, start: _Sighting) -> list[_Sighting]:
    steps = enumerate(start.path)
    return [start._replace(at=at) for at, step in steps if step.technique is technique]


def _clearest(sightings: list[_Sighting]) -> tuple[Puzzle, Example]:
    found = []
    for source, layout, clues, path, at in sorted(sightings, key=_rough_cost)[:_STEPS_WORKED]:
        board, step = Board.after(layout, clues, path[:at]), path[at]
        cut = None if layout.is_one_grid else in_one_grid(board, step, worked)
        found.append((source, cut or worked(board, step)))
    return min(found, key=lambda each: _cost(each[1]))


def _rough_cost(sighting: _Sighting) -> float:
    """Short steps come first and, of those, the ones from halfway along a path.

    By then a grid of a samurai can often stand alone, and there is still something to find.
    """
    step = sighting.path[sighting.at]
    length = chains.inferences_in(step) if step.chains else len(step.cells)
    middle = 0.5 if sighting.layout.is_one_grid else 0.75
    return step.rating + length + abs(sighting.at / len(sighting.path) - middle)


def _cost(example: Example) -> float:
    """Weighs all that a reader must take in, and whatever makes an example untypical."""
    board, step = example.board, example.step
    sentences = [each for paragraph in example.paragraphs for each in paragraph]
    ways = [v.ways for each in sentences for v in each.values.values() if isinstance(v, Ways)]
    shown = {*example.lettered, *(cell for cell, _ in example.checked)}
    marks = sum(len(board.marks(cell)) for cell in shown) * (not example.only_digit)
    marks += len(board.places(board.layout.cells, example.only_digit))
    erased = sum(len(board.unseen(cell) - board.marks(cell)) for cell in example.lettered)
    cost = 2 * len(sentences) + len(example.lettered) + len(example.cited) + 0.15 * marks
    cost += 3 * len(example.surprises) + 0.3 * erased + 0.5 * sum(map(len, ways))
    cost += 0.3 * sum(len(each.cages) for each in step.sums) + 3 * step.rating
    cost += 8 * example.borrows_digits + 30 * example.is_abridged
    cost += 100 * (not board.layout.is_one_grid)
    ends = [[board.layout.positions[cell] for cell in arrow[:2]] for arrow in example.arrows]
    cost += sum(0.7 for one, other in ends if math.dist(one, other) < 2)  # Such arrows are tiny.
    cost += sum(3 for cell in example.lettered if len(board.marks(cell)) == 1)
    corners = {cage.cells[0] for cage in board.layout.cages or ()}  # Their sums crowd these cells.
    cost += 0.5 * len(corners.intersection(example.lettered))
    cost += 4 * bool(example.ringed and example.ringed.cell in corners)
    return cost + _untypical(example)


def _untypical(example: Example) -> float:
    """The shortest example of some techniques would be too slight to show what they are."""
    board, step = example.board, example.step
    empty = len(board.empty(step.units[0].cells)) if step.units else 0
    match step.technique:
        case T.FULL_HOUSE:
            return 5 * (len(board.empty(board.layout.cells)) < board.layout.cell_count / 4)
        case T.HIDDEN_SINGLE:
            lacking = max(0, min(4, board.layout.size - 1) - empty) + max(0, 3 - len(example.cited))
            return 3 * lacking + 5 * (step.units[0].role is not Role.BOX) + 15 * example.has_marks
        case T.NAKED_SINGLE:
            return 10 * example.has_marks
        case T.DIRECT_POINTING | T.DIRECT_CLAIMING | T.POINTING | T.CLAIMING:
            return 5 * any(unit.role is Role.EXTRA for unit in step.units)
        case T.X_WING | T.SWORDFISH | T.JELLYFISH:
            return 4 * (step.units[0].role is not Role.ROW)
        case T.UNIQUE_RECTANGLE | T.UNIQUE_LOOP | T.BUG:
            return 10 * (step.variant != 1)
        case T.LAST_IN_CAGE:
            return 5 * abs(len(step.sums[0].filled) - 2)
        case T.RULE_OF_45 | T.INNIES_AND_OUTIES:
            return 5 * (len(step.sums[0].cages) < 2)
        case T.CAGE_COMBINATIONS | T.COMBINATION_FILTER | T.CAGE_POINTING:
            return 2 * bool(step.sums[0].filled)
    return 0
