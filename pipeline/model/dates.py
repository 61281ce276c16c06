"""Reads the dates that users give for feeds, dated books and look-ups."""

from datetime import date, datetime

from pipeline.errors import PressError


def parse_date(value: object) -> date:
    """Only the ISO order is taken, because 01/02/2027 means another day in each country."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return datetime.strptime(str(value).strip(), "%Y-%m-%d").date()
    except ValueError:
        raise PressError(f"{str(value)[:40]!r} is not a date such as 2027-01-31.") from None
