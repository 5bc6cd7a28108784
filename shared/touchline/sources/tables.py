"""The one reader of tables: CSV, Parquet and Excel, as columns of text under tidy names."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from touchline.errors import InvalidInputError
from touchline.events import encode
from touchline.sources.spelling import Spelling

TEXT_FORMATS = (".csv", ".tsv", ".txt")
WORKBOOK_FORMATS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_FORMATS = (*TEXT_FORMATS, *WORKBOOK_FORMATS, ".parquet")

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
"""How many rows of title may stand above the header."""

_TEXT = pa.dictionary(pa.int32(), pa.string())


@dataclass(frozen=True)
class Column:
    """Row ``i`` holds ``texts[codes[i]]``, so a text is read once however often it occurs."""

    texts: list[str]
    codes: npt.NDArray[np.int32]

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> "Column":
        if cells.type != _TEXT:
            cells = cells.cast(pa.string()).fill_null("").dictionary_encode()
        whole = cells.combine_chunks()
        texts = [text.strip() for text in whole.dictionary.to_pylist()]
        return cls(texts, whole.indices.to_numpy())

    def holds(self, test: Callable[[str], bool]) -> npt.NDArray[np.bool_]:
        return np.fromiter(map(test, self.texts), bool, len(self.texts))[self.codes]


@dataclass(frozen=True)
class Table:
    place: str
    """The file, and the sheet if it has several."""
    header: list[str]
    columns: dict[str, Column]
    """The columns of the header that were asked for."""
    headings: list[str]
    """Their names as the file spells them."""
    lines: npt.NDArray[np.int64]
    """Each row's number as an editor or a spreadsheet shows it."""

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(lambda: (text for one in self.columns.values() for text in one.texts))

    @cached_property
    def filled(self) -> npt.NDArray[np.bool_]:
        """Which rows are neither empty nor the header again, as in files that were joined."""
        rows = np.zeros(len(self.lines), bool)
        for heading, column in zip(self.headings, self.columns.values(), strict=True):
            rows |= column.holds(lambda text, heading=heading: text not in ("", heading))  # type: ignore[misc]
        return rows

    def where(self, row: int) -> str:
        return f"{self.place}, line {self.lines[row]}"


def format_of(path: Path) -> str:
    """The suffix that names a file's format, whether or not it is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def tidy_name(heading: str) -> str:
    """``Player ID``, ``playerId`` and `` player-id `` all name ``player_id``."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).lower()


@contextmanager
def opened(path: Path) -> Iterator[pa.NativeFile]:
    """A file's bytes, unzipped. Whatever goes wrong while reading them names the file."""
    try:
        with pa.input_stream(path) as stream:
            yield stream
    except UnicodeError:
        raise InvalidInputError(f"{path}: is not UTF-8 text: save it as UTF-8") from None
    except (OSError, csv.Error, pa.ArrowException, CalamineError) as error:
        raise InvalidInputError(f"{path}: cannot be read: {error!s:.300}") from None


def columns_of(path: Path, names: Collection[str]) -> set[str]:
    """Which of these columns a file has. Of a text file, only the top is read."""
    with opened(path) as stream:
        if format_of(path) in TEXT_FORMATS:
            return set(_text_header(stream, names)[1].wanted)
        return {name for table in _tables(path, stream, names) for name in table.columns}


def read_tables(path: Path, names: Collection[str]) -> list[Table]:
    """The named columns of a file, or of each sheet of a workbook that has any of them."""
    with opened(path) as stream:
        tables = list(_tables(path, stream, names))
    if not tables:
        expected = ", ".join(islice(names, 4))
        raise InvalidInputError(f"{path}: has no header row with columns such as {expected}")
    return tables


def _tables(path: Path, stream: pa.NativeFile, names: Collection[str]) -> Iterator[Table]:
    if format_of(path) in WORKBOOK_FORMATS:
        return _sheets(path, stream.read(), names)
    if format_of(path) == ".parquet":
        return _parquet(path, stream.read(), names)
    return _text(path, stream, names)


@dataclass(frozen=True)
class _Header:
    row: int
    cells: Sequence[str]
    names: list[str]
    wanted: dict[str, int]
    """The position of each column that was asked for."""

    def table(self, place: str, cells: Sequence[pa.ChunkedArray], lines: npt.ArrayLike) -> Table:
        if twice := [name for name in self.wanted if self.names.count(name) > 1]:
            raise InvalidInputError(f"{place}: has two columns named `{twice[0]}`")
        columns = dict(zip(self.wanted, map(Column.of, cells), strict=True))
        headings = [self.cells[position].strip() for position in self.wanted.values()]
        return Table(place, self.names, columns, headings, np.asarray(lines))


def _find_header(rows: Iterator[Sequence[str]], names: Collection[str]) -> _Header:
    """The row near the top that has the most of these names."""
    best = _Header(0, [], [], {})
    run_together = {name.replace("_", ""): name for name in names}
    for row, cells in enumerate(islice(rows, HEADER_WITHIN)):
        tidy = [run_together.get(name, name) for name in map(tidy_name, cells)]
        wanted = {name: position for position, name in enumerate(tidy) if name in names}
        if len(wanted) > len(best.wanted):
            best = _Header(row, cells, tidy, wanted)
    return best


def _parquet(path: Path, content: bytes, names: Collection[str]) -> Iterator[Table]:
    table = pyarrow.parquet.ParquetFile(pa.BufferReader(content)).read()
    header = _find_header(iter([table.column_names]), names)
    if header.wanted:
        cells = [_flat(table.column(position)) for position in header.wanted.values()]
        yield header.table(str(path), cells, np.arange(len(table)) + 1)


def _flat(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Lists, such as a match's lines, as the JSON that a CSV cell would hold."""
    if not pa.types.is_nested(cells.type):
        return cells.cast(pa.string())
    texts = ["" if cell is None else encode(cell).decode() for cell in cells.to_pylist()]
    return pa.chunked_array([texts], pa.string())


def _sheets(path: Path, content: bytes, names: Collection[str]) -> Iterator[Table]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for sheet in workbook.sheet_names:
        cells = workbook.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
        rows = [list(map(str, row)) for row in cells]
        header = _find_header(iter(rows), names)
        if header.wanted:
            body = rows[header.row + 1 :]
            columns = [
                pa.chunked_array([[row[position] for row in body]], pa.string())
                for position in header.wanted.values()
            ]
            lines = np.arange(len(body)) + header.row + 2
            yield header.table(f"{path}, sheet {sheet}", columns, lines)


def _text_header(stream: pa.NativeFile, names: Collection[str]) -> tuple[str, _Header]:
    """The separator that reveals the most names, and the header that it reveals."""
    top = list(islice(io.TextIOWrapper(stream, encoding="utf-8-sig"), HEADER_WITHIN))
    headers = {
        mark: _find_header((next(csv.reader([line], delimiter=mark)) for line in top), names)
        for mark in SEPARATORS
    }
    return max(headers.items(), key=lambda item: len(item[1].wanted))


def _text(path: Path, stream: pa.NativeFile, names: Collection[str]) -> Iterator[Table]:
    separator, header = _text_header(stream, names)
    if not header.wanted:
        return
    skipped: list[int] = []
    ragged: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        skipped.append(row.number)
        if row.text.strip(f" {SEPARATORS}") and not row.text.startswith("#"):
            ragged.append(row)
        return "skip"

    positions = [str(position) for position in range(len(header.names))]
    wanted = [positions[position] for position in header.wanted.values()]
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(
            use_threads=False, skip_rows=header.row + 1, column_names=positions
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=wanted, column_types=dict.fromkeys(wanted, _TEXT)
        ),
    )
    if ragged:
        raise InvalidInputError(
            f"{path}, line {ragged[0].number}: has {ragged[0].actual_columns} cells where the "
            f"header has {len(positions)}"
        )
    lines = np.arange(len(table) + len(skipped)) + header.row + 2
    yield header.table(str(path), table.columns, lines[~np.isin(lines, skipped)])
