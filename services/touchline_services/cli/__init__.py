"""The ``touchline`` command. Each command imports what it needs when it runs, so help is quick."""

import sys

import click

from touchline.errors import TouchlineError
from touchline_services.cli import (
    backtest,
    clubs,
    development,
    feed,
    fees,
    fetch,
    market,
    models,
    players,
    records,
    schema,
    simulate,
    spend,
    system,
    watchlists,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="touchline")
def touchline() -> None:
    """Live football valuations. Try `touchline demo`."""


for command in (
    system.demo,
    system.up,
    system.replay,
    system.serve,
    system.probe,
    system.status,
    fetch.fetch,
    feed.feed,
    schema.schema,
    records.send,
    records.export,
    records.rejected,
    models.train,
    models.rollback,
    backtest.backtest,
    fees.value,
    fees.deals,
    fees.mispriced,
    fees.accuracy,
    players.search,
    players.shortlist,
    players.movers,
    watchlists.watch,
    watchlists.alerts,
    development.development,
    development.selling,
    development.scoring,
    spend.forecast,
    clubs.clubs,
    clubs.club,
    market.market,
    simulate.simulate,
):
    touchline.add_command(command)


def main() -> None:
    try:
        touchline(prog_name="touchline")
    except (TouchlineError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
