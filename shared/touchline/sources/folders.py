"""Finds the datasets and event files under a path."""

from datetime import date
from pathlib import Path

from touchline.errors import InvalidInputError
from touchline.sources import transfermarkt, windows
from touchline.sources.delivery import Delivery
from touchline.sources.rows import Shelf


def read(path: Path, downloaded: date | None = None) -> Delivery:
    """Everything in a dataset folder, as events."""
    files = {file.name.split(".")[0]: file for file in sorted(path.glob("*.csv*"))}
    if not files:
        raise InvalidInputError(f"{path}: holds no dataset")
    fictional = (path / "FICTIONAL").exists()
    if files.keys() & transfermarkt.TABLES:
        return transfermarkt.read_dataset(Shelf(files), downloaded, fictional)
    return windows.read_lists(Shelf(files), downloaded, fictional)
