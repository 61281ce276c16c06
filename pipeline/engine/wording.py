"""Describes solving steps in plain words."""

from collections.abc import Iterable, Sequence

from pipeline.engine.exclusion import case_lines
from pipeline.engine.killer_wording import KillerNarrator
from pipeline.engine.words import cell_names, digit_names, listing, unit_names
from pipeline.model.board import Board
from pipeline.model.layout import Layout
from pipeline.model.steps import OF_KILLERS, Argument, Candidate, Link, Step, Surplus, Technique

T = Technique


class Narrator:
    """Tells the steps of one puzzle's path."""

    def __init__(self, layout: Layout, puzzle: str, path: Sequence[Step]) -> None:
        self._layout, self._puzzle, self._path = layout, puzzle, path
        self._sums = KillerNarrator(layout)

    def tell(self, step: Step) -> str:
        """Returns a step's reason and result. A proof by cases adds a line for each inference."""
        typed = step.technique in (T.UNIQUE_RECTANGLE, T.UNIQUE_LOOP, T.BUG)
        title = step.technique.caption + (f", type {step.variant}" if typed else "")
        sentence = f"{title}: {self._reason(step)}, so {self._outcome(step)}."
        if step.technique in (T.X_CYCLE, T.Y_CYCLE, T.X_CHAIN, T.MIXED_CYCLE, T.FORCING_CHAIN):
            return f"{sentence}\n  {' -> '.join(map(self._fact, step.chains[0]))}"
        if step.technique in (T.ALIGNED_PAIR, T.ALIGNED_TRIPLE):
            board = Board.after(self._layout, self._puzzle, self._path[: self._path.index(step)])
            return "\n".join([sentence, *case_lines(board, step)])
        hidden = [each for each in step.sums if each.units and step.chains]
        sums = [f"  By the rule of 45, {self._sums.derivation(each)}." for each in hidden]
        return "\n".join([sentence, *sums, *self._cases(step)])

    def inference(self, link: Link, chain: tuple[Link, ...]) -> str:
        """Tells one link of a chain, with its causes."""
        if not link.causes:
            return f"Suppose that {self._fact(link)}"
        causes = listing(self._fact(chain[cause]) for cause in link.causes)
        where = str(link.unit or self._shared_place(link, chain[link.causes[0]]))
        if link.sum:
            where = self._sums.name(link.sum)
        if link.pattern:
            where = link.pattern.caption + (f" in {link.unit}" if link.unit else "")
        return f"{self._fact(link)}, since {causes} ({where})"

    def _shared_place(self, link: Link, cause: Link) -> str:
        """The kernel names no unit for the links of a simple chain."""
        cell, other = link.candidate.cell, cause.candidate.cell
        if cell == other:
            return "same cell"
        return listing(self._layout.shared_units(cell, other), "or") or "same cage"

    def _reason(self, step: Step) -> str:
        cells, digits, units = self._cells(step.cells), digit_names(step.digits), step.units
        if step.technique in OF_KILLERS and not step.chains:
            return self._sums.reason(step)
        match step.technique:
            case T.FULL_HOUSE:
                return f"{units[0]} has one empty cell left"
            case T.HIDDEN_SINGLE if step.placement:
                return f"{digit_names([step.placement.digit])} has only one place in {units[0]}"
            case T.NAKED_SINGLE if step.placement:
                return f"every other digit is ruled out of {self._cells([step.placement.cell])}"
            case T.POINTING | T.CLAIMING:
                return f"{digits} in {units[0]} can only go in {units[1]} ({cells})"
            case T.DIRECT_POINTING | T.DIRECT_CLAIMING:
                return (
                    f"{digits} in {units[0]} can only go in {units[1]} ({cells}), "
                    f"which leaves it one place in {units[2]}"
                )
            case T.LAW_OF_LEFTOVERS | T.IMPLIED_UNIT:
                return self._leftovers_reason(step)
            case T.NAKED_PAIR | T.NAKED_TRIPLE | T.NAKED_QUAD:
                return f"{cells} hold only {digits} between them, and use them up in {units[0]}"
            case T.HIDDEN_PAIR | T.HIDDEN_TRIPLE | T.HIDDEN_QUAD:
                return f"{digits} fit only in {cells} of {units[0]}, and fill those cells"
            case T.DIRECT_HIDDEN_PAIR | T.DIRECT_HIDDEN_TRIPLE if step.placement:
                return (
                    f"{digits} fit only in {cells} of {units[0]}, "
                    f"which leaves {digit_names([step.placement.digit])} one place there"
                )
            case T.X_WING | T.SWORDFISH | T.JELLYFISH:
                bases, covers = (
                    unit_names(units[: len(units) // 2]),
                    unit_names(units[len(units) // 2 :]),
                )
                return f"{digits} in {bases} can only go in {covers} ({cells}), once in each"
            case T.XY_WING | T.XYZ_WING:
                holders = step.cells[1:] if step.technique is T.XY_WING else step.cells
                return (
                    f"whichever digit {self._cells(step.cells[:1])} takes, "
                    f"{self._cells(holders, 'or')} must be {digits}"
                )
            case T.UNIQUE_RECTANGLE | T.UNIQUE_LOOP:
                return (
                    f"if {cells} held only {digits}, the two could swap and give a second "
                    f"solution{self._unique_loop_detail(step)}"
                )
            case T.BUG:
                return (
                    f"without {digit_names(step.digits, 'or')} in {self._cells(step.cells, 'or')}, "
                    "every cell would have two candidates and every candidate two places in each "
                    f"unit, which cannot have exactly one solution{self._bug_detail(step)}"
                )
            case T.ALIGNED_PAIR | T.ALIGNED_TRIPLE:
                return (
                    f"in each case below, every way to fill {cells} either repeats a digit or "
                    "leaves no candidate in a cell that sees them all"
                )
            case T.X_CYCLE | T.Y_CYCLE | T.MIXED_CYCLE:
                return (
                    "this loop holds either as written or with every link reversed, "
                    "and each way rules out the same candidates"
                )
            case _:
                return self._chain_reason(step)

    def _leftovers_reason(self, step: Step) -> str:
        cells, digit, half = (
            self._cells(step.cells),
            digit_names(step.digits),
            -(len(step.units) // 2),
        )
        covering, others = unit_names(step.units[:half]), unit_names(step.units[half:])
        if step.technique is T.IMPLIED_UNIT:
            why = f"{covering}, less {others}, leave {cells}, which must hold every digit once"
            if step.variant == Surplus.UNMATCHED:
                return f"{why}; they have their {digit} already"
            need = f"they still need {digit}"
        else:
            rest = self._cells(step.helpers)
            why = (
                f"{covering} cover the same cells as {others}, but for {cells} in the first and "
                f"{rest} in the second, which must therefore hold the same digits"
            )
            if step.variant == Surplus.UNMATCHED:
                return f"{why}; the second could not match a new {digit} in the first"
            need = f"the first must match the {digit} in the second"
        if step.variant == Surplus.ONE_PLACE:
            return f"{why}; {need}, and there is one place for it"
        seen = self._cells(cell for cell, _ in step.removals)
        return f"{why}; {need}, and each place for it shares a unit with {seen}"

    def _unique_loop_detail(self, step: Step) -> str:
        match step.variant:
            case 2:
                return f"; one of them must take the extra {digit_names([step.removals[0].digit])}"
            case 3:
                return (
                    f"; one of their two cells in {step.units[0]} must take an extra digit, "
                    f"which locks a set with {self._cells(step.helpers)}"
                )
            case 4:
                locked = digit_names(set(step.digits) - {step.removals[0].digit})
                return f"; {locked} must go in one of their two cells in {step.units[0]}"
        return ""

    def _bug_detail(self, step: Step) -> str:
        match step.variant:
            case 3:
                others = self._cells(step.helpers)
                return f"; the true one locks a set with {others} in {step.units[0]}"
            case 4:
                return f"; the other cell must take the digit that they share in {step.units[0]}"
        return ""

    def _chain_reason(self, step: Step) -> str:
        start = step.chains[0][0]
        cell, digit = self._cells([start.candidate.cell]), digit_names([start.candidate.digit])
        match step.variant:
            case Argument.BOTH_WAYS:
                return f"the same follows whether or not {cell} is {digit}"
            case Argument.EVERY_DIGIT:
                return f"the same follows whichever digit {cell} takes"
            case Argument.EVERY_PLACE:
                return f"the same follows wherever {digit} goes in {step.units[0]}"
            case Argument.CONTRADICTION:
                on, off = (self._fact(chain[-1]) for chain in step.chains)
                return f"if {self._fact(start)}, then both {on} and {off}"
        return f"if {self._fact(start)}, this chain leads to the opposite"

    def _cases(self, step: Step) -> list[str]:
        """Returns a line for each inference, without repeats between a contradiction's branches."""
        lines: list[str] = []
        for chain in step.chains:
            told = [
                f"    {self.inference(link, chain)}" if link.causes else f"  If {self._fact(link)}:"
                for link in chain
            ]
            shared = lines if step.variant == Argument.CONTRADICTION else []
            lines += [line for line in told if line not in shared]
        return lines

    def _outcome(self, step: Step) -> str:
        if step.placement:
            return self._claim(step.placement, on=True)
        digits_by_cell: dict[int, list[int]] = {}
        for cell, digit in step.removals:
            digits_by_cell.setdefault(cell, []).append(digit)
        cells_by_digits: dict[str, list[int]] = {}
        for cell, digits in digits_by_cell.items():
            cells_by_digits.setdefault(digit_names(digits), []).append(cell)
        parts = (f"{digits} from {self._cells(cells)}" for digits, cells in cells_by_digits.items())
        return f"remove {'; '.join(parts)}"

    def _fact(self, link: Link) -> str:
        return self._claim(link.candidate, link.on)

    def _claim(self, candidate: Candidate, on: bool) -> str:
        cell, digit = self._cells([candidate.cell]), digit_names([candidate.digit])
        return f"{cell} is {'' if on else 'not '}{digit}"

    def _cells(self, cells: Iterable[int], last: str = "and") -> str:
        return cell_names(self._layout, cells, last)
