"""How to read a cell, worked out from the event field that it fills."""

from datetime import date
from functools import cache, partial
from typing import Any

import msgspec
from msgspec import inspect

from touchline.events.base import EARLIEST, LATEST
from touchline.sources.spelling import Spelling
from touchline.sources.tables import Reader, tidy_name

_BY_TYPE: dict[type[inspect.Type], Reader] = {
    inspect.DateType: Spelling.day,
    inspect.IntType: Spelling.whole,
    inspect.FloatType: Spelling.decimal,
    inspect.BoolType: Spelling.truth,
}


@cache
def annotations(kind: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def reader_of(kind: type[msgspec.Struct], field: str) -> Reader:
    """Reads the field's value from text. Its bounds are not checked."""
    shape = inspect.type_info(annotations(kind)[field])
    if isinstance(shape, inspect.UnionType):
        shape = shape.types[0]
    if isinstance(shape, inspect.Metadata):
        shape = shape.type
    if isinstance(shape, inspect.LiteralType):
        return partial(_choice, {tidy_name(str(value)): value for value in shape.values})
    if isinstance(shape, inspect.ListType):
        return _list
    if field.endswith("_eur"):
        return Spelling.euros
    if field == "id" or field.endswith("_id"):
        return Spelling.identifier
    return _BY_TYPE.get(type(shape), Spelling.words)


def _choice(choices: dict[str, Any], _: Spelling, text: str) -> Any:
    return choices.get(tidy_name(text), text)


def _list(_: Spelling, text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        raise ValueError("is not a JSON list") from None


def possible(kind: type[msgspec.Struct], field: str) -> Reader:
    """Reads a dataset's cell. A value that the field cannot hold (a height of 17 cm) is unknown."""
    reader, annotation = reader_of(kind, field), annotations(kind)[field]

    def read(spelling: Spelling, text: str) -> Any:
        value = reader(spelling, text)
        if value in ("-1", "Missing") or (type(value) is date and not EARLIEST <= value <= LATEST):
            return None
        try:
            return msgspec.convert(value, annotation)
        except msgspec.ValidationError:
            return None

    return read
