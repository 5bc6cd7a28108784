"""A histogram, shared by all valuers, of the time from an event's acceptance to its valuation."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from touchline.store.store import Store

BOUNDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0, float("inf"))
"""Upper bounds in seconds."""


def observe(store: Store, delays: Iterable[float]) -> None:
    writing = store.client.pipeline(transaction=False)
    for delay in delays:
        writing.hincrby(store.keys.delays, bisect_left(BOUNDS, delay))
        writing.hincrbyfloat(store.keys.delays, "sum", max(delay, 0))
    writing.execute()


def histogram(store: Store) -> tuple[list[tuple[float, int]], float]:
    """How many delays were within each bound, and their sum."""
    *counts, total = store.fields(store.keys.delays, [*range(len(BOUNDS)), "sum"])
    within = accumulate(int(count or 0) for count in counts)
    return list(zip(BOUNDS, within, strict=True)), float(total or 0)
