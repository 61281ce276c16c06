"""Renders a figure as text, with a line of text for each row and rules between the boxes."""

from pipeline.figures.figure import Figure, Weight
from pipeline.model.grid import BLANK


def as_text(figure: Figure) -> str:
    room = 2 if figure.has_wide_digits else 1
    texts = dict.fromkeys(map(tuple, figure.cells), BLANK)
    texts |= {(digit.row, digit.column): digit.text for digit in figure.digits}
    heavy = [line for line in figure.lines if line.weight is Weight.HEAVY]
    # These are the cells that have a rule on their left, and those that have one above them.
    barred = {(row, line.x1) for line in heavy for row in range(line.y1, line.y2)}
    ruled = {(line.y1, column) for line in heavy for column in range(line.x1, line.x2)}
    barred_columns, ruled_rows = {column for _, column in barred}, {row for row, _ in ruled}

    def cell(row: int, column: int) -> str:
        bar = " |" if (row, column) in barred else "  " if column in barred_columns else ""
        return f"{bar} {texts.get((row, column), ''):>{room}}"

    def rule(row: int, column: int) -> str:
        before, here = ("-" if (row, at) in ruled else " " for at in (column - 1, column))
        across = max(before, here)
        if barred & {(row - 1, column), (row, column)}:
            across = "+" if across == "-" else "|"
        joint = f"{before}{across}{here}" if column in barred_columns else min(before, here)
        return joint + here * room

    lines = []
    for row in range(figure.height):
        for draw in (rule, cell) if row in ruled_rows else (cell,):
            lines.append("".join(draw(row, column) for column in range(figure.width))[1:].rstrip())
    return "\n".join(lines) + "\n"
