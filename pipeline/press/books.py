"""Checks books and feeds. Only the calls that need the PDF libraries load this."""

import logging
from pathlib import Path

from pipeline.errors import PressError
from pipeline.jobs.actions.book import BookSettings
from pipeline.jobs.actions.reserving import ReservingSettings
from pipeline.jobs.backend import Backend
from pipeline.publishing import ordering, phrases
from pipeline.publishing.feeds.folder import feed_occupant
from pipeline.publishing.feeds.spec import USUAL_WEEK, FeedSpec
from pipeline.publishing.font_files import built_in_fonts
from pipeline.publishing.matter.notices import matter_notices
from pipeline.publishing.notices import notices_of
from pipeline.publishing.pages.plan import Plan, plan_book
from pipeline.publishing.phrases import LANGUAGES
from pipeline.publishing.preview import try_cover
from pipeline.publishing.prices import MARKETS
from pipeline.publishing.printers import BINDINGS, PRINTERS
from pipeline.publishing.series import occupants
from pipeline.publishing.shares import contents_of
from pipeline.publishing.spec import BookSpec
from pipeline.publishing.spec_files import as_toml, load, load_spec, with_python_names
from pipeline.publishing.theme import THEMES, theme_file, theme_of
from pipeline.publishing.typography import Typography
from pipeline.storage import storage_of
from pipeline.store.ledger import FEED
from pipeline.store.names import key_of

__all__ = [
    "BINDINGS",
    "LANGUAGES",
    "MARKETS",
    "PRINTERS",
    "THEMES",
    "USUAL_WEEK",
    "BookSpec",
    "FeedSpec",
    "as_toml",
    "book_settings",
    "built_in_fonts",
    "feed_settings",
    "load",
    "load_spec",
    "phrase_file",
    "require_buildable",
    "spec_template",
    "theme_file",
    "theme_of",
    "with_python_names",
]

log = logging.getLogger(__name__)


def spec_template(of_feed: bool = False) -> bytes:
    """Gives a spec whose comments explain every key."""
    return (Path(phrases.__file__).parent / ("feeds" * of_feed) / "template.toml").read_bytes()


def phrase_file(language: str) -> bytes:
    """Gives the phrases of a language that is built in, with the lessons', as one gettext file."""
    if not (file := phrases.built_in_file(language.lower().replace("_", "-"))):
        choices = ", ".join(phrases.LANGUAGES)
        raise PressError(f"{language!r} is not built in. Choose from: {choices}.")
    _, _, messages = (phrases.LESSON_LOCALES / file.name).read_bytes().partition(b"\n\n")
    return file.read_bytes() + b"\n" + messages


def require_buildable(spec: BookSpec) -> Plan:
    """Raises any error that can be known from the spec alone, and gives the plan of its pages."""
    plan = plan_book(spec)
    ordering.require_feasible(spec)
    try_cover(plan, spec)
    return plan


def book_settings(
    backend: Backend,
    spec: BookSpec,
    out: str,
    *,
    replace: bool,
    overwrite: bool,
    downloadable: bool,
) -> BookSettings:
    """Refuses whatever can be refused before the database is changed."""
    plan = require_buildable(spec)
    for notice in [*notices_of(spec, plan.pages), *matter_notices(spec, plan)]:
        log.warning("%s", notice)
    if not overwrite:
        for found in list(occupants(backend.store_if_any(), *storage_of(out), spec)):
            found.warn_unless_of(spec.series_name)
    claim = [key_of(spec.series_name), contents_of(spec)]
    return BookSettings(spec.as_keys(), out, replace, overwrite, claim, downloadable)


def feed_settings(backend: Backend, spec: FeedSpec, out: str, overwrite: bool) -> ReservingSettings:
    Typography(spec)
    ordering.require_feasible(spec)
    if not overwrite and (found := feed_occupant(backend.store_if_any(), *storage_of(out), spec)):
        found.warn_unless_of(spec.series_name)
    return ReservingSettings(
        spec.as_keys(), out, False, overwrite, [key_of(spec.series_name), FEED]
    )
