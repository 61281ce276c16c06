"""The fields of a book's form. A test holds them to the keys of a spec."""

from pipeline.press.books import MARKETS, THEMES
from pipeline.web.forms.fields import (
    Choice,
    Decimal,
    Field,
    File,
    Files,
    Names,
    Prose,
    Radios,
    Tick,
    Ticks,
    Whole,
)
from pipeline.web.forms.rows import ANSWERS_PER_PAGE, PUZZLES_PER_PAGE
from pipeline.web.forms.spec import FONTS, SPEC_FIELDS
from pipeline.web.wording import PRINTER_NAMES

_PICTURES = ".png,.jpg,.jpeg,.tif,.tiff,.webp,.pdf"
_PAGES = ".md,.markdown,.txt,.pdf"
_ONE_OR_EACH = "One file, or one for each volume."
_HIDDEN = {
    "ids": "Ids",
    "par": "Par times",
    "level-marks": "Level marks",
    "levels": "Levels",
    "nothing": "Nothing",
}

CUSTOM_TRIM = "custom"  # With this for the trim, its size is in another field.
THEME_NAMES = {name: name.replace("-", " ").capitalize() for name in THEMES}
PRICES = {f"price_{name}": name for name in MARKETS}

BOOK_FIELDS: dict[str, Field] = SPEC_FIELDS | {
    "subtitle": Field("Subtitle"),
    "replace": Tick("Replace the book that has this name, and pick its puzzles anew"),
    "rename": Tick("Rename the series too, if the title changes"),
    # The puzzles
    "arrangement": Radios("Puzzles", choices={"sections": "In sections", "days": "One a day"}),
    "volumes": Whole("Volumes", "1"),
    "rising": Tick("Pick each level at random, not to rise steadily", ticked=False),
    "repeats": Tick("Repeat 4×4 puzzles in disguise when they run out"),
    # The pages
    "theme": Radios("Theme", choices=THEME_NAMES),
    "own_theme": File("Your own theme", accept=".toml"),
    "large_print": Tick("Large print"),
    "hints": Tick("Hint pages"),
    "lessons": Tick("Lessons"),
    "puzzles_per_page": PUZZLES_PER_PAGE,
    "answers_per_page": ANSWERS_PER_PAGE,
    "compact_answers": Tick("Compact answers"),
    "shapes": Tick("Shapes in the place of digits"),
    "also_in_series": Tick("A last page that lists the other volumes"),
    "hide": Ticks("Leave out", hint="If none is ticked, the theme decides.", choices=_HIDDEN),
    "italic_font": File("Italic font", accept=FONTS),
    # Printing
    "printer": Choice("Printer", choices={"home": PRINTER_NAMES["home"]} | PRINTER_NAMES),
    "binding": Choice("Binding", choices={"paperback": "Paperback", "hardcover": "Hardcover"}),
    "trim": Choice("Trim size"),
    "custom_trim": Field("Width and height", "130x200mm"),
    "paper": Choice("Paper", choices={"white": "White", "cream": "Cream"}),
    "spine": Decimal("Spine, in inches", "worked out"),
    "isbn": Field("ISBN"),
    # The cover
    "blurb": Prose("Blurb", hint="It takes the place of the standard words on the back."),
    "imprint": Field("Imprint"),
    "cover_colour": Field("Cover colour", "#14467d"),
    "logo": File("Logo", accept=_PICTURES),
    "cover_image": File("A picture in the place of the grid", accept=_PICTURES),
    "cover_front": Files("Art for the whole front", hint=_ONE_OR_EACH, accept=_PICTURES),
    "cover_wrap": Files("Art for back, spine and front", hint=_ONE_OR_EACH, accept=_PICTURES),
    # A publisher's own pages
    "introduction": Prose("Introduction", hint="Markdown. An empty line starts a paragraph."),
    "copyright": Prose("Copyright notice", hint="It takes the place of the standard one."),
    "front_matter": Files("Pages after the contents", hint="Markdown or PDF.", accept=_PAGES),
    "back_matter": Files("Pages after the answers", hint="Markdown or PDF.", accept=_PAGES),
    # The listing
    "description": Prose("Description", hint="By default, it is the blurb."),
    "keywords": Names("Keywords", "sudoku for adults, large print"),
    **{key: Decimal(f"Price in {MARKETS[name].currency}") for key, name in PRICES.items()},
}
