"""Ingest: a Faust agent that folds the event log into player state in Redis."""

from touchline_services.ingest.worker import run

__all__ = ["run"]
