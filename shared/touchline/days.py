"""Days as integers since 1970-01-01, the unit of NumPy's ``datetime64[D]``."""

from datetime import UTC, date, datetime

_EPOCH = date(1970, 1, 1).toordinal()

NO_DAY = -100_000
"""Stands for an unknown or absent day. It is earlier than any date that an event may carry."""

DAYS_PER_YEAR = 365.25

SEASON_START_MONTH = 7
"""A season runs from 1 July and is named by its starting year."""


def day_of(when: date) -> int:
    return when.toordinal() - _EPOCH


def date_of(day: int) -> date:
    return date.fromordinal(int(day) + _EPOCH)


def today() -> date:
    return datetime.now(UTC).date()


def season_of(when: date) -> int:
    return when.year if when.month >= SEASON_START_MONTH else when.year - 1


def season_start(season: int) -> date:
    return date(season, SEASON_START_MONTH, 1)


def staleness(newest: date | None, as_of: date, remedy: str) -> list[str]:
    """A warning if the data is over a year old. ``remedy`` has a gap for the day to use."""
    if newest is None or (as_of - newest).days <= DAYS_PER_YEAR:
        return []
    return [
        f"The newest data is from {newest}, over a year before the as-of day {as_of}, so "
        f"players look inactive. {remedy.format(newest)} to value them as they were."
    ]
