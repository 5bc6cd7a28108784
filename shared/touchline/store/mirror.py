"""A process's own copy of some types of record, kept current from the journal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from touchline.events import Retraction
from touchline.events.base import Record
from touchline.store.store import Store
from touchline.store.streams import Change

Kind = TypeVar("Kind", bound=Record)


class Mirror:
    """Take a tail of the journal first, then make the mirror, then `apply` what the tail reads.

    A mapping that `of` has returned never changes: a change replaces it. It can therefore be read
    from any thread, and ``is`` tells whether something computed from it is still current.
    """

    def __init__(self, store: Store, kinds: Iterable[type[Record]]) -> None:
        self._store = store
        self._records: dict[str, dict[str, Any]] = {
            _tag(kind): store.records(_tag(kind)) for kind in kinds
        }

    def of(self, kind: type[Kind]) -> Mapping[str, Kind]:
        """The standing records of one type, by id."""
        return self._records[_tag(kind)]

    def apply(self, changes: Sequence[Change]) -> dict[str, set[str]]:
        """Fetch what these changes touched. Returns the ids, by type, of those it mirrors."""
        touched = {
            tag: ids
            for tag in self._records
            if (ids := {one for change in changes for one in change.records.get(tag, ())})
        }
        for tag, ids in touched.items():
            records, wanted = self._records[tag].copy(), list(ids)
            for record_id, winner in zip(wanted, self._store.winners(tag, wanted), strict=True):
                if winner is None or isinstance(winner, Retraction):
                    records.pop(record_id, None)
                else:
                    records[record_id] = winner
            self._records[tag] = records
        return touched


def _tag(kind: type[Record]) -> str:
    return str(kind.__struct_config__.tag)
