"""One deal or match under two ids: re-dated by a later download, or told by two sources."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from touchline.events import Deal, Event, Match, Retraction, Transfer

REDATED_WITHIN_DAYS = 150
"""Less than the gap between two windows, in which the same loan may be agreed again."""
REPLANNED_WITHIN_DAYS = 550
"""A move that was dated ahead, such as a loan's end, can be brought forward or put off a season."""
SAME_MATCH_WITHIN_DAYS = 1
"""Sources date a late kick-off by different time zones."""


class _Likeness(NamedTuple):
    """What stays the same when a record is told again, and how far its day may move."""

    key: Hashable
    day: date = date.min
    slack_days: int = 0


def transfer_id(player_id: str, seller: str | None, buyer: str | None, day: date) -> str:
    """Some players move twice in a day, so an imported transfer's id names both clubs."""
    return f"{player_id}/{seller or '?'}/{buyer or '?'}/{day}"


def twins(fresh: Iterable[Event], held: Iterable[Event]) -> Iterator[tuple[Event, Event]]:
    """Pairs of a fresh and a held record of one thing, nearest in date first, each used once."""
    alike: defaultdict[Hashable, list[tuple[_Likeness, Event]]] = defaultdict(list)
    for old in held:
        if likeness := _likeness(old):
            alike[likeness.key].append((likeness, old))
    pairs = [
        (gap, new, old)
        for new in (fresh if alike else ())
        if (one := _likeness(new))
        for other, old in alike.get(one.key, ())
        if (gap := abs(one.day - other.day).days) <= max(one.slack_days, other.slack_days)
    ]
    paired: set[tuple[str, str]] = set()
    for _, new, old in sorted(pairs, key=lambda pair: (pair[0], pair[1].id, pair[2].id)):
        both = {(new.type, new.id), (old.type, old.id)}
        if not both & paired:
            paired |= both
            yield new, old


def _likeness(event: Event) -> _Likeness | None:
    match event:
        case Transfer():
            route = transfer_id(event.player_id, event.from_club_id, event.to_club_id, date.min)
            planned = event.date > (event.downloaded or date.max)
            slack = REPLANNED_WITHIN_DAYS if planned else REDATED_WITHIN_DAYS
            return _Likeness(route.rpartition("/")[0], event.date, slack)
        case Retraction(type="transfer", downloaded=None):
            # A user struck out this deal, and it must not come back under another date.
            route, _, day = event.id.rpartition("/")
            with suppress(ValueError):
                return _Likeness(route, date.fromisoformat(day), REDATED_WITHIN_DAYS)
        case Match():
            clubs = event.home_club_id, event.away_club_id
            return _Likeness(clubs, event.date, SAME_MATCH_WITHIN_DAYS)
        case Deal():
            # The lists know clubs only by name, and clubs are renamed.
            player = event.player_id or event.player_name
            return _Likeness((event.league_id, event.season, event.window, event.movement, player))
    return None
