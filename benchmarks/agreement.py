"""How often our rating is exactly Sudoku Explainer's.

python -m benchmarks.agreement FILE...    (CSV files with `puzzle` and `rating`)
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from pipeline import rate_all

BANDS = {6.2: "up to 6.2", 7.4: "6.5 to 7.4", 9.3: "7.5 to 9.3"}


def main() -> None:
    rows = [row for name in sys.argv[1:] for row in csv.DictReader(Path(name).read_text().split())]
    total: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    for row, ours in zip(rows, rate_all(row["puzzle"] for row in rows), strict=True):
        theirs = float(row["rating"])
        band = next((name for top, name in BANDS.items() if theirs <= top), "above")
        total[band] += 1
        agreed[band] += ours.rating == theirs
    for band in filter(total.get, BANDS.values()):
        print(f"{band}: {agreed[band]:,} of {total[band]:,} ({agreed[band] / total[band]:.2%})")


if __name__ == "__main__":
    main()
