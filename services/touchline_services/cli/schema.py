"""The command that prints the events' JSON Schema."""

import click

from touchline_services.cli import printing


@click.command()
def schema() -> None:
    """Print the JSON Schema of an event, or an array of them."""
    from touchline.events.schema import json_schema

    printing.print_json(json_schema())
