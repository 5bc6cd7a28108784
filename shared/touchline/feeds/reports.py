"""What a vendor tells, under the vendor's own ids. A vendor's module need know nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Protocol

from touchline.events import Club, Competition, Match, Player, Transfer


@dataclass(frozen=True)
class Report:
    """A deal or a finished match, with everyone it names."""

    record: Transfer | Match
    players: list[Player]
    clubs: list[Club]
    competition: Competition | None = None
    other_names: dict[str, list[str]] = field(default_factory=dict)
    """By player, as one source's Rodri is another's Rodrigo Hernández."""
    called_off: bool = False
    retires: bool = False


class Vendor(Protocol):
    """Both methods answer for ``first`` to ``last`` inclusive, at most ``span_days`` in all.

    In place of a row that it cannot use, a vendor gives a note that says why.
    """

    name: str
    span_days: int

    def transfers(self, first: date, last: date) -> Iterable[Report | str]: ...

    def matches(self, first: date, last: date) -> Iterable[Report | str]: ...
