"""Which revision of a record wins. The answer never depends on the order of arrival."""

from collections.abc import Iterable
from datetime import date

from touchline.events.base import Retraction
from touchline.events.codec import Event, Statement, encode

RecordKey = tuple[str, str]
"""A record's type and id."""


def outranks(challenger: Event, holder: Event) -> bool:
    """Users outrank imports, then newer downloads, higher revisions and retractions win."""
    return _rank(challenger) > _rank(holder)


def _rank(event: Event) -> tuple[date, int, bool, bytes]:
    retracted = isinstance(event, Retraction)
    return event.downloaded or date.max, event.revision, retracted, encode(event)


def winners(events: Iterable[Event]) -> dict[RecordKey, Event]:
    """The winning revision of each record, retractions included."""
    best: dict[RecordKey, Event] = {}
    for event in events:
        key = event.type, event.id
        holder = best.setdefault(key, event)
        if holder is not event and outranks(event, holder):
            best[key] = event
    return best


def standing(events: Iterable[Event]) -> list[Statement]:
    """The records that hold once every revision and retraction is settled."""
    return [event for event in winners(events).values() if not isinstance(event, Retraction)]
