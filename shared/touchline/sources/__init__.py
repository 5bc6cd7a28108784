"""Datasets and users' files, translated into events."""

from touchline.sources.delivery import Delivery
from touchline.sources.folders import read
from touchline.sources.novelty import news, overruled

__all__ = ["Delivery", "news", "overruled", "read"]
