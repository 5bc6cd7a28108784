"""What the browser tests do again and again."""

from playwright.sync_api import expect

from touchline.events import MarketValue, Player


def visit(page, address):
    page.goto(f"/#/{address}")
    settle(page)


def settle(page):
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def panel(page, title):
    return page.get_by_role("region", name=title, exact=True)


def worth(player_id, day, euros, revision=0):
    return MarketValue(
        id=player_id, revision=revision, date=day, player_id=player_id, value_eur=euros
    )


def newcomer(system, day, player_id, name):
    profile = Player(id=player_id, name=name, born=day.replace(year=2001), position="Attack")
    system.send(profile, worth(player_id, day, 8_000_000))


def star(system):
    """The most valuable of the simulated forwards."""
    return system.get("/v1/valuations", position="Attack", min_minutes=900, limit=1)["items"][0]
