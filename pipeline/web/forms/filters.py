"""The fields that say which puzzles are meant. Searches, orders and sections share them."""

from itertools import combinations

from pipeline.kinds import KINDS
from pipeline.model.levels import Level
from pipeline.model.steps import Technique
from pipeline.model.symmetry import Symmetry
from pipeline.web.forms.fields import Choice, Field, Names, NamesChoice, Range, Whole

KIND_NAMES = {name: kind.caption for name, kind in KINDS.items()}
LEVELS = {str(level): level.capitalize() for level in Level}
TECHNIQUES = {str(technique): technique.caption for technique in Technique}

_SYMMETRY_NAMES = {"rotate180": "Half turn", "rotate90": "Quarter turn"}
SYMMETRIES = {str(each): _SYMMETRY_NAMES.get(each, each.capitalize()) for each in Symmetry}

LEVEL_RANGES = {
    ",".join(list(LEVELS)[first : last + 1]): f"{low.capitalize()} to {high}"
    for (first, low), (last, high) in combinations(enumerate(LEVELS), 2)
}

NARROWING: dict[str, Field] = {
    "rating": Range("Rating", "2.6-3.2"),
    "minutes": Range("Minutes", "20-30"),
    "clues": Range("Clues", "24-28"),
    "symmetry": Choice("Symmetry", choices={"": "Any"} | SYMMETRIES),
    "needs": Names("Needs", "X-wing"),
    "avoids": Names("Avoids", "Swordfish"),
}
# A search or an order offers the techniques as lists, in the place of the typed names above.
TECHNIQUE_LISTS: dict[str, Field] = {
    "needs": NamesChoice("Needs", choices={"": "Any technique"} | TECHNIQUES),
    "avoids": NamesChoice("Avoids", choices={"": "No technique"} | TECHNIQUES),
}
OF_THE_STOCK: dict[str, Field] = {
    "imported": Choice("Origin", choices={"": "Any", "false": "Generated", "true": "Imported"}),
    "tag": Field("Tag"),
    "job": Whole("From job"),
    "id": Names("Ids"),
}
