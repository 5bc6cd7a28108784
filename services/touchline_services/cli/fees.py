"""Commands about fees: one player's, and the prices that stand out."""

import re
from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from touchline.errors import InvalidInputError, NotFoundError
from touchline_services.cli import options, printing
from touchline_services.cli.players import choose_player
from touchline_services.cli.printing import euros, plain

if TYPE_CHECKING:
    from touchline_services.cli.client import Client

_DRIVERS = {"name": "Driver", "effect_eur": "Effect", "effect_percent": "%"}
_CAUSES = {"description": "Cause", "date": "Date", "effect_eur": "Effect"}
_DEAL = {"date": "Date", "name": "Player", "from_club": "From", "to_club": "To", "fee_eur": "Fee"}
_JUDGED = {
    "estimate_estimate_eur": "Estimate",
    "estimate_low_eur": "Low",
    "estimate_high_eur": "High",
    "difference_percent": "Over, %",
    "standing": "Standing",
}
_MISPRICED = {
    "name": "Player",
    "age": "Age",
    "club": "Club",
    "contract_until": "Contract",
    "market_value_eur": "Value",
    "fee_estimate_eur": "Fee",
    "difference_percent": "Over, %",
}
_ACCURACY = {
    "subject": "Model",
    "cases": "Cases",
    "measure": "Measure",
    "error": "Error",
    "baseline": "Baseline",
    "baseline_error": "Its error",
    "gain": "Gain",
    "coverage": "In 80% range",
}
_MAIN_DRIVERS = 7
_UNITS = {"": 1, "k": 1e3, "m": 1e6}


class Euros(click.ParamType):
    name = "euros"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if not (found := re.fullmatch(r"€?(\d{1,12}(?:\.\d{1,2})?)([km]?)", str(value).lower())):
            self.fail(f"{value!r} is not an amount like 12500000, 12.5m or 800k.", param, ctx)
        return round(float(found[1]) * _UNITS[found[2]])


def choose_club(client: "Client", name: str) -> str:
    """The id of the club meant by a name or id. A club with no name on record goes by its id."""
    found = client.get("/v1/clubs", q=name)["items"]
    exact = [one for one in found if one["exact"]]
    same = [one for one in exact if name.lower() in (one["club_id"].lower(), one["name"].lower())]
    if len(choices := same or exact) == 1:
        return str(choices[0]["club_id"])
    if not choices and " " not in name and (not found or re.search(r"\d", name)):
        return name
    if not found:
        raise NotFoundError(f"No club's name is like {name!r}.")
    lines = [plain(f"{one['name']} (id {one['club_id']})") for one in choices or found]
    raise InvalidInputError("\n  ".join([f"Which club is {name!r}? Give its id:", *lines]))


_by = click.option(
    "--by", type=click.Choice(["eur", "percent"]), help="How to measure a gap.  [default: eur]"
)
_league = click.option("--league", "league_id", metavar="ID")
_limit = click.option("--limit", type=int, default=20, show_default=True)


@click.command()
@click.argument("name", nargs=-1, required=True)
@click.option("--buyer", metavar="CLUB", help="Price him for this club, given by name or id.")
@click.option("--contract-until", type=options.Day(), help="Suppose that his contract ends then.")
@click.option("--asking", type=Euros(), help="Hold a price, such as 12.5m, to the range.")
@click.option("--since", type=options.Day(), help="Also say why the fee has moved since this day.")
@options.as_json
@options.connected
def value(
    client: "Client",
    name: tuple[str, ...],
    buyer: str | None,
    contract_until: date | None,
    asking: int | None,
    since: date | None,
    as_json: bool,
) -> None:
    """A player's fee, with its drivers and comparable deals."""
    from touchline_services.cli.client import segment

    path = f"/v1/players/{segment(choose_player(client, ' '.join(name)))}"
    what_if = {"buyer": buyer and choose_club(client, buyer), "contract_until": contract_until}
    answer = client.get(f"{path}/valuation", asking_eur=asking, **what_if)
    if answer["fee"]:
        answer["explanation"] = client.get(f"{path}/explanation", **what_if)
        answer["comparables"] = client.get(f"{path}/comparables", limit=5, **what_if)["items"]
    if since:
        answer["movement"] = client.get(f"{path}/movement", **{"from": since})
    if as_json:
        printing.print_json(answer)
    else:
        _print_valuation(answer)
        _print_reasons(answer)


def _print_valuation(answer: Mapping[str, Any]) -> None:
    about = [answer[field] for field in ("position", "age") if answer[field] is not None]
    title = ", ".join(map(plain, [answer["name"] or answer["player_id"], *about]))
    click.secho(f"{title}, as of {answer['as_of']}", bold=True)
    lines = {}
    if fee := answer["fee"]:
        lines["Fee to this buyer" if "buyer_club_id" in answer else "Fee"] = _with_ranges(fee)
    if open_market := answer.get("open_market_fee"):
        lines["On the open market"] = _with_ranges(open_market)
    if asking := answer.get("asking"):
        lines["Asking price"] = (
            f"{euros(asking['price_eur'])} is {asking['standing']}: "
            f"{asking['percentile']:.0f}% of such deals are done for that or less"
        )
    lines["Market value"] = euros(answer["market_value_eur"])
    lines["Contract until"] = answer["contract_until"] or "unknown"
    if (ahead := answer["development"]) and ahead["value_eur"]:
        lines["Value in a year"] = f"{euros(ahead['value_eur'])}  (80%: {_between(ahead)})"
    printing.print_fields(lines, {label: label for label in lines})
    printing.print_warnings(answer)


def _with_ranges(fee: Mapping[str, int]) -> str:
    return f"{euros(fee['estimate_eur'])}  (50%: {_between(fee, '_50')}; 80%: {_between(fee)})"


def _between(amounts: Mapping[str, int], level: str = "") -> str:
    return f"{euros(amounts[f'low{level}_eur'])} to {euros(amounts[f'high{level}_eur'])}"


def _print_reasons(answer: Mapping[str, Any]) -> None:
    if why := answer.get("explanation"):
        drivers, lesser = why["items"][:_MAIN_DRIVERS], why["items"][_MAIN_DRIVERS:]
        if lesser:
            rest = sum(driver["effect_eur"] for driver in lesser)
            drivers.append({"name": "Everything else", "effect_eur": rest})
        click.echo()
        printing.print_table(
            drivers, _DRIVERS, f"From {why['start'].lower()}, {euros(why['start_eur'])}"
        )
        click.echo()
        columns = _DEAL | {"fee_today_eur": "In today's prices", "age": "Age"}
        printing.print_table(answer["comparables"], columns, "Comparable deals")
    if moved := answer.get("movement"):
        click.echo()
        title = (
            f"From {euros(moved['from_eur'])} on {moved['from_date']} to {euros(moved['to_eur'])}"
        )
        printing.print_table(moved["items"], _CAUSES, title)


@click.command()
@click.option(
    "--sort", type=click.Choice(["recent", "overpaid", "underpaid"]), help="[default: recent]"
)
@_by
@click.option("--from", "start", type=options.Day())
@click.option("--to", type=options.Day())
@click.option("--club", metavar="CLUB", help="As buyer or seller, given by name or id.")
@_league
@click.option("--min-fee", "min_fee_eur", type=Euros())
@_limit
@options.as_json
@options.connected
def deals(
    client: "Client", start: date | None, club: str | None, as_json: bool, **query: object
) -> None:
    """List deals beside the estimate of the day before."""
    query |= {"from": start, "club_id": club and choose_club(client, club)}
    printing.print_list(client.get("/v1/deals", **query), _DEAL | _JUDGED, as_json)


@click.command()
@click.option(
    "--direction", type=click.Choice(["above", "below"]), help="Of the fee.  [default: above]"
)
@_by
@click.option(
    "--position", type=click.Choice(["Goalkeeper", "Defender", "Midfield", "Attack"], False)
)
@_league
@click.option("--min-value", "min_value_eur", type=Euros(), help="[default: 1m]")
@_limit
@options.as_json
@options.connected
def mispriced(client: "Client", as_json: bool, **query: object) -> None:
    """List the players whose fee is furthest from their market value."""
    printing.print_list(client.get("/v1/mispriced", **query), _MISPRICED, as_json)


@click.command()
@options.as_json
@options.connected
def accuracy(client: "Client", as_json: bool) -> None:
    """Show how the served models did on what they had not seen."""
    answer = client.get("/v1/accuracy")
    if not as_json:
        for line in answer["items"]:
            line |= {name: f"{line[name]:.3f}" for name in ("error", "baseline_error")}
            line |= {name: line[name] and f"{line[name]:.1%}" for name in ("gain", "coverage")}
    printing.print_list(answer, _ACCURACY, as_json)
