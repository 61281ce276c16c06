"""Finds exact covers, by looking at every need at once.

Each *need* has a field in one long integer, with a bit for each move that would meet it and a
guard bit above those. So a move has a bit in each of its needs, and one subtraction works on all
the fields without a borrow from one to the next.
"""

from collections.abc import Iterator, Sequence


class ExactCover:
    def __init__(self, needs: Sequence[Sequence[int]]) -> None:
        """Every need lists as many moves, which are numbered from 0."""
        self._size = size = len(needs[0])
        self._move_at = [move for need in needs for move in (*need, -1)]
        self._lowest = sum(1 << (size + 1) * index for index in range(len(needs)))
        self._guards = self._lowest << size
        own = [0] * (max(self._move_at) + 2)
        for bit, move in enumerate(self._move_at):
            own[move] |= 1 << bit
        # A move strikes out its rivals and itself, and takes away the guards of the needs it meets.
        struck = [0] * len(own)
        for index, need in enumerate(needs):
            whole = sum(own[move] for move in need) | 1 << (size + 1) * index + size
            for move in need:
                struck[move] |= whole
        self._everything = (1 << len(self._move_at)) - 1
        self._own, self._kept = own, [self._everything ^ bits for bits in struck]

    def covers(self, given: Sequence[int]) -> Iterator[list[int]]:
        """Yields every list of moves that includes the given ones and meets each need once."""
        state = self._everything
        for move in given:
            if not state & self._own[move]:
                return
            state &= self._kept[move]
        yield from self._search(state, list(given))

    def _search(self, state: int, made: list[int]) -> Iterator[list[int]]:
        guards, lowest, move_at, kept = self._guards, self._lowest, self._move_at, self._kept
        while unmet := state & guards:
            moves = state ^ unmet
            less_one = (moves | guards) - lowest
            if less_one & unmet != unmet:  # An empty field has borrowed from its guard.
                return
            but_first = moves & less_one
            with_more = ((but_first | guards) - lowest) & guards
            if not (single := unmet ^ with_more):
                for move in self._fewest(moves, but_first, unmet):
                    yield from self._search(state & kept[move], [*made, move])
                return
            forced = moves & (single - (single >> self._size))
            while forced:
                made.append(move := move_at[forced.bit_length() - 1])
                forced &= kept[move]
                state &= kept[move]
        yield made

    def _fewest(self, moves: int, left: int, unmet: int) -> list[int]:
        """Takes one move after another from every field, and gives those of the first to empty."""
        while (less_one := (left | self._guards) - self._lowest) & unmet == unmet:
            left &= less_one
        guard = (unmet & ~less_one).bit_length() - 1
        return [self._move_at[bit] for bit in range(guard - self._size, guard) if moves >> bit & 1]
