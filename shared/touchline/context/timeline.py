"""What was known of each club, league or country before any given day."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import numpy.typing as npt

from touchline.days import NO_DAY
from touchline.kernels import Integers, kernel
from touchline.ledger.facts import Rows


def blank(count: int, layout: np.dtype[np.void]) -> Rows:
    """Rows in which nothing is known: floats are NaN, days `NO_DAY` and everything else zero.

    A field of type int32 is a day.
    """
    row = np.zeros(1, layout)
    for name in layout.names or ():
        if layout[name].base.kind == "f":
            row[name] = np.nan
        elif layout[name] == np.int32:
            row[name] = NO_DAY
    return row.repeat(count)


@dataclass(frozen=True)
class Timeline:
    """A series of rows for each key. A row has a ``day``, and holds from the day after it."""

    keys: Integers
    """Distinct and ascending. Key ``i`` has ``rows[starts[i]:starts[i + 1]]``, oldest first."""
    starts: Integers
    rows: Rows
    """Row 0 is blank, and answers for whatever is unknown."""

    @classmethod
    def of(cls, keys: npt.ArrayLike, rows: Rows) -> Self:
        """From rows and the key of each. Of a key's rows on one day, the last one given holds."""
        keys = np.asarray(keys, np.int64)
        order = np.lexsort((rows["day"], keys))
        distinct, firsts = np.unique(keys[order], return_index=True)
        ordered = np.concatenate([blank(1, rows.dtype), rows.take(order)])
        return cls(distinct, np.append(firsts, len(rows)) + 1, ordered)

    def continued(self, day: int, later: "Timeline") -> "Timeline":
        """Its rows before ``day``, and then all of ``later``."""
        kept = self.rows["day"][1:] < day
        keys = [one.keys.repeat(np.diff(one.starts)) for one in (self, later)]
        rows = np.concatenate([self.rows[1:].compress(kept), later.rows[1:]])
        return Timeline.of(np.append(keys[0][kept], keys[1]), rows)

    @cached_property
    def _days(self) -> Integers:
        return self.rows["day"].astype(np.int64)

    def at(self, keys: npt.ArrayLike, days: npt.ArrayLike) -> Rows:
        """For each key, its latest row dated before the matching day, or a blank one."""
        keys, days = np.array(keys, np.int64), np.array(days, np.int64)
        found = np.zeros(len(keys), np.int64)
        _find(self.keys, self.starts, self._days, keys, days, found)
        return self.rows.take(found)


@kernel
def _find(
    known: Integers,
    starts: Integers,
    dated: Integers,
    keys: Integers,
    days: Integers,
    found: Integers,
) -> None:
    for row in range(len(keys)):
        slot = _first_not_below(known, np.int64(0), np.int64(len(known)), keys[row])
        if slot < len(known) and known[slot] == keys[row]:
            later = _first_not_below(dated, starts[slot], starts[slot + 1], days[row])
            if later > starts[slot]:
                found[row] = later - 1


@kernel
def _first_not_below(values: Integers, low: np.int64, high: np.int64, wanted: int) -> np.int64:
    while low < high:
        middle = (low + high) >> 1
        below = values[middle] < wanted
        low, high = (middle + 1 if below else low), (high if below else middle)
    return low
