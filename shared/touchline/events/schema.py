"""The events' JSON Schema, for those who write their own producers."""

from typing import Any

import msgspec

from touchline.events.base import Retraction
from touchline.events.codec import TYPES

Schema = dict[str, Any]


def definitions(reference: str) -> tuple[Schema, dict[str, Schema]]:
    """The schema of one event or an array, and those it refers to as ``reference`` with a name."""
    kinds, named = msgspec.json.schema_components(
        [*TYPES.values(), Retraction], ref_template=reference
    )
    for name, schema in named.items():
        fields = schema["properties"]
        for field in fields:
            if field == "id" or field.endswith("_id"):
                fields[field] = {"anyOf": [fields[field], {"type": "integer"}]}
        if name == Retraction.__name__:
            fields.update(type={"enum": list(TYPES)}, retracted={"const": True})
        elif "type" in fields:
            fields["retracted"] = {"enum": [False, None]}
    event = {"anyOf": list(kinds)}
    return {"anyOf": [event, {"type": "array", "items": event}]}, named


def json_schema() -> Schema:
    payload, named = definitions("#/$defs/{name}")
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "Touchline events", **payload, "$defs": named}
