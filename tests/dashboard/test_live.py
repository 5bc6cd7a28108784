from datetime import timedelta

from playwright.sync_api import expect

from tests.dashboard.pages import newcomer, panel, visit, worth
from touchline.events import Retraction, Transfer
from touchline.money import euros


def go_live(page, address):
    visit(page, address)
    expect(page.locator(".pulse")).to_have_text("Live")


def fee(system, player_id):
    return euros(system.get(f"/v1/players/{player_id}/valuation")["fee"]["estimate_eur"])


def test_a_deal_lands_beside_its_estimate_and_leaves_when_retracted(page, system, as_of):
    newcomer(system, as_of - timedelta(5), "db-deal", "Lando Deal")
    go_live(page, "")
    move = {"date": as_of, "player_id": "db-deal", "kind": "permanent", "fee_eur": 44_400_000}
    system.send(Transfer(id="db-deal", **move))
    estimate = system.get("/v1/deals/db-deal")["estimate"]["estimate_eur"]
    newest = panel(page, "Latest deals").locator("tbody tr").first
    for told in "Lando Deal", "€44.4m", euros(estimate):
        expect(newest).to_contain_text(told)
    system.send(Retraction(type="transfer", id="db-deal", revision=1, retracted=True))
    expect(panel(page, "Latest deals")).not_to_contain_text("Lando Deal")


def test_a_fee_updates_live_and_after_a_dropped_connection(page, system, as_of):
    newcomer(system, as_of, "db-live", "Liv Update")
    go_live(page, "players/db-live")
    headline = panel(page, "Valuation").locator(".headline")
    system.send(worth("db-live", as_of, 20_000_000, revision=1))
    expect(headline).to_have_text(before := fee(system, "db-live"))

    page.context.set_offline(True)
    expect(page.locator(".pulse")).to_contain_text("Reconnecting")
    system.send(worth("db-live", as_of, 3_000_000, revision=2))
    expect(headline).to_have_text(before)
    with page.expect_request(lambda sent: "last-event-id" in sent.headers):
        page.context.set_offline(False)
    expect(headline).to_have_text(fee(system, "db-live"))
    assert fee(system, "db-live") != before


def test_old_transfers_do_not_land_as_news(page, system, as_of):
    newcomer(system, as_of, "db-old", "Bac Fill")
    newcomer(system, as_of, "db-new", "Nu Signing")
    go_live(page, "")
    days = [as_of - timedelta(400 + count) for count in range(40)]
    system.send(*(Transfer(id=f"db-{day}", date=day, player_id="db-old") for day in days))
    system.send(Transfer(id="db-new", date=as_of, player_id="db-new", kind="free"))
    expect(panel(page, "Latest deals").locator("tbody tr").first).to_contain_text("Nu Signing")
    assert "Bac Fill" not in panel(page, "Latest deals").inner_text()


def test_watching_asks_for_the_token_and_an_alert_shows_once(page, system, as_of):
    newcomer(system, as_of, "db-watch", "Al Ert")
    go_live(page, "players/db-watch")
    page.get_by_role("button", name="Watch").click()
    form = page.get_by_role("dialog", name="Watch Al Ert")
    expect(form).to_be_visible()
    if system.get("/v1/watchlists")["items"]:
        form.get_by_role("combobox").select_option(label="A new list…")
    form.get_by_label("Name").fill("<i>Ours</i>")
    form.get_by_role("button", name="Save").click()
    for typed in "a wrong token", system.token:
        page.get_by_label("Token", exact=True).fill(typed)
        page.keyboard.press("Enter")
        if typed != system.token:
            expect(page.get_by_text("That token was not accepted.")).to_be_visible()
    expect(page.locator("#toasts")).to_contain_text("Watching Al Ert on <i>Ours</i>")

    system.send(worth("db-watch", as_of, 30_000_000, revision=1))
    expect(page.locator(".toast", has_text="Al Ert: fee estimate")).to_have_count(1)
    expect(page.locator("#unread")).to_be_visible()
    page.get_by_role("link", name="Watchlists").click()
    expect(panel(page, "Alerts").get_by_text("Al Ert: fee estimate")).to_have_count(1)
    expect(page.locator("#unread")).to_be_hidden()

    panel(page, "All lists").get_by_role("link", name="<i>Ours</i>").click()
    page.get_by_role("button", name="Remove Al Ert").click()
    expect(panel(page, "Watched players")).to_contain_text("Nobody is on this list")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page).to_have_url(f"{system.url}/#/watchlists")
    expect(page.locator("main")).not_to_contain_text("Ours")


def test_where_reads_need_the_token_one_entry_opens_the_page_and_the_stream(page, system):
    # Under another host name the API wants the token for reads, as it does beyond loopback.
    address = system.url.replace("127.0.0.1", "touchline.localhost")
    page.goto(f"{address}/#/shortlist")
    page.get_by_label("Token", exact=True).fill(system.token)
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(50)
    expect(page.locator(".pulse")).to_have_text("Live")
