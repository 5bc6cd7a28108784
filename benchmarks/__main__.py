import gc
import json
import tempfile
from pathlib import Path

import click

from benchmarks import serving, streaming
from benchmarks.workload import AS_OF, size_at
from touchline.simulator import simulate


@click.command()
@click.option("--seed", default=11, show_default=True)
@click.option("--scale", default=1.0, show_default=True, help="Times the public dataset's size.")
@click.option("--only", type=click.Choice(["streaming", "serving"]))
def bench(seed: int, scale: float, only: str | None) -> None:
    """Prints each figure as it is measured, and last all of them as JSON."""
    market, figures = simulate(seed, size_at(scale), AS_OF), {}

    def note(measured: streaming.Figures) -> None:
        for name, figure in measured:
            figures[name] = round(figure, 2 if figure < 100 else None)
            click.echo(f"{name:<36}{figures[name]:>12,}")

    gc.disable()  # Collecting among millions of events would stall the clock's own process.
    with tempfile.TemporaryDirectory(prefix="touchline-bench-") as scratch:
        folder = Path(scratch)
        if only != "serving":
            note(streaming.measure(market.events(), folder))
        if only != "streaming":
            market.write(folder / "data")
            note(serving.measure(folder / "data", folder))
    click.echo(json.dumps({"seed": seed, "scale": scale, **figures}))


bench()
