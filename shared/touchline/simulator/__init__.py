"""A seeded, fictional football market for the demo, tests and benchmarks. It proves no accuracy."""

from touchline.simulator.market import Market, simulate
from touchline.simulator.sizes import DEMO, FULL, TINY, Size

__all__ = ["DEMO", "FULL", "TINY", "Market", "Size", "simulate"]
