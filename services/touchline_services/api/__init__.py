"""The HTTP API and the dashboard."""

from touchline_services.api.app import create_app, run

__all__ = ["create_app", "run"]
