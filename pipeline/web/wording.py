"""Puts the library's messages, which speak of flags and keys, in the words of the desk."""

import re

from babel import Locale

from pipeline.press.books import LANGUAGES, PRINTERS
from pipeline.press.series import SeriesEdition

PRINTER_NAMES = {name: rules.company for name, rules in PRINTERS.items()} | {"home": "At home"}

_LONGEST = 2000

# Neither a page nor the API has flags or commands. Each pattern is replaced in turn.
_OF_COMMANDS = {
    r"Give --replace to release .* or --series\.": (
        "Choose another title, or choose to replace it, which frees its puzzles and picks anew."
    ),
    r"title or --series": "title or series",
    r"build again with --spine": "build again with that width",
    r"with --symmetry none": "with no symmetry",
    r" or raise --budget": "",
    r"Set `repeats = true` or --repeats": "Allow repeats",
    r"Give --font a Japanese one\.": "Upload a Japanese font.",
    r", and on Debian or Ubuntu `.*` installs it": "",
    r"(give|try) --kind": "choose the kind",
    r"To undo that, give --force\.": "Confirm that you want to release it all the same.",
    r": give --book": "",
    r", with --(volume|number)": "",
    r" `books list` shows what it has\.": "",
    r"`sudoku-press phrases` lists": "The file of phrases lists",
    r"what `sudoku-press phrases` prints and name that as `translations`": (
        "the file of phrases and upload it"
    ),
    r"run `sudoku-press books release .* --from (\S+) --force`": r"release the days from \1",
    r"run `[^`]*`(?= and build again)": "release it",
    r"give a --from after": "start after",
    r"Run the command again(, with fewer --threads if memory ran out)?": "Start it again",
    r": see `jobs show`": "",
    r"`jobs resume \d+` tries again": "Resume it to try again",
    r"stop it with `sudoku-press jobs cancel \d+`": "cancel it",
    r"(?<= )--(repeats|kind|limit)\b": r"\1",
}
_OF_KEYS = {
    r"sections\[(\d+)\]\.title": r"The title of section \1",
    r"sections\[(\d+)\]": r"Section \1",
    r"week\[\d\] \((.*?)\)": r"\1",
    r"(?<=puzzles \().*:\d+(?=\)\.$)": lambda found: re.sub(
        r"([^,:]+):(\d+)(, )?", r"\2 \1\3", found[0]
    ),
    r" \((Failed to load document )?\(?PDFium: [^)]*\)+": "",
    r"^\S+ has no glyph for .*(?=Upload a Japanese)": "The fonts have no Japanese characters. ",
    r"`from`, `to` and `week`": "the two dates and the week",
    r"`cover_front`": "front cover",
    r"`puzzles_per_page`": "the puzzles a page",
    r"^(cover_\w+|logo|\w*font)(?=: )": lambda found: found[1].replace("_", " "),
    r"`([a-z_]+)`": lambda found: found[1].replace("_", " "),
    r"writes cover-template\.pdf": "gives you a cover template",
    r", which each listing\.txt gives": ", which each volume's listing gives",
    r"(?<![\w./'-])(kdp|ingram|lulu)(?![\w'/-])": lambda found: PRINTER_NAMES[found[1]],
    r"\b([Tt]he) ledger\b": r"\1 catalogue",
}


def trim_name(trim: str) -> str:
    if "x" not in trim:
        return trim.capitalize()
    size = trim.replace("x", " × ")
    return size.replace("mm", " mm") if size.endswith("mm") else f"{size} in"


def edition_words(edition: SeriesEdition) -> str:
    """Tells an edition from the others of its volume."""
    words = [
        str(Locale.parse(edition.language, sep="-").english_name),
        edition.printer and PRINTER_NAMES[edition.printer],
        edition.trim and trim_name(edition.trim),
        edition.binding,
        "large print" * edition.large_print,
    ]
    return " · ".join(filter(None, words))


def with_plain_editions(text: str) -> str:
    """Rewords the traits in an edition's name, as in `Sunday (de, kdp, 6x9, paperback)`."""

    def reworded(found: re.Match[str]) -> str:
        language, printer, trim = found.groups()
        words = [str(Locale.parse(language, sep="-").english_name)]
        return "(" + ", ".join([*words, PRINTER_NAMES[printer], trim_name(trim)])

    return re.sub(rf"\(({'|'.join(LANGUAGES)}), ({'|'.join(PRINTERS)}), ([\w.]+)", reworded, text)


def without_flags(text: str) -> str:
    """A message may quote whatever was sent, so a long one is cut short first."""
    text = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
    for pattern, words in _OF_COMMANDS.items():
        text = re.sub(pattern, words, text)
    return text


def for_page(text: str) -> str:
    """Gives a whole sentence that names no key of a spec either."""
    text = with_plain_editions(without_flags(text))
    for pattern, words in _OF_KEYS.items():
        text = re.sub(pattern, words, text)  # type: ignore[call-overload]
    is_file_name = re.match(r"[\w-]+\.\w", text)
    text = text if is_file_name else text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", "…")) else f"{text}."
