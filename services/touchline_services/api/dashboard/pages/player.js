// One player: his fee, how it got here, and where it is heading.

import { get, route } from "../core/api.js";
import { h } from "../core/dom.js";
import { day, euros, growth, month, number, percent, range } from "../core/format.js";
import { link } from "../core/router.js";
import { feeScale, stat, stats } from "../parts/figures.js";
import { heading, notes, panel, subject } from "../parts/panel.js";
import { comparables, drivers, movement, transfers } from "../parts/player-fee.js";
import { history } from "../parts/player-history.js";
import { precedents, quality, scoring, selling } from "../parts/player-outlook.js";
import { whatIf } from "../parts/player-what-if.js";
import { change, clubLink, leagueLink, yearAhead } from "../parts/table.js";
import { watch } from "../parts/watching.js";

export default function player(view) {
  const live = ({ kind, data }) => kind === "valuation" && data.player_id === view.id;
  /** A panel for one of this player's answers. */
  const about = (topic, { query, ...rest }) =>
    panel(view, { from: () => route(["players", view.id, topic], query?.()), live, ...rest });
  const panels = ({ fee, position, as_of: today }) => [
    history(view, about, fee ? 8 : 12),
    fee && [whatIf(view, about), drivers(view, about), movement(view, about, today)],
    fee &&
      (position === "Goalkeeper"
        ? [quality(about, 6), selling(view, about, 6)]
        : [quality(about, 4), scoring(about), selling(view, about, 4)]),
    fee && [comparables(view, about), precedents(about)],
    transfers(about, fee ? 6 : 12),
  ];
  const source = {
    from: route(["players", view.id, "valuation"]),
    live,
    enrich: withNames,
    show: (one) => summary(view, one),
  };
  return subject(view, source, panels);
}

async function withNames(valuation) {
  const { items } = await get(route("players", { q: valuation.player_id, limit: 1 }));
  return { ...items.find((one) => one.player_id === valuation.player_id), ...valuation };
}

function summary(view, one) {
  const name = one.name ?? one.player_id;
  const facts = [
    one.position,
    one.born && `${one.age}, born ${day(one.born)}`,
    one.foot &&
      (one.foot === "both" ? "Two-footed" : `${one.foot === "left" ? "Left" : "Right"}-footed`),
    clubLink(one.club_id, one.club),
    leagueLink(one.league_id, one.league),
    one.owner_club_id &&
      one.owner_club_id !== one.club_id && [
        "On loan from ",
        clubLink(one.owner_club_id, one.owner_club),
      ],
    one.data_through && `Latest record ${day(one.data_through)}`,
  ];
  const actions = [
    one.fee && h("a.button", { href: link("compare", { player: one.player_id }) }, "Compare"),
    h("button.button.primary", { onclick: () => watch([one.player_id], name) }, "Watch"),
  ];
  return [
    heading(
      view,
      name,
      h(
        "ul.facts",
        facts.filter(Boolean).map((fact) => h("li", fact)),
      ),
      actions,
    ),
    h(
      "section.panel.hero",
      { "aria-label": "Valuation" },
      fee(one),
      figures(one),
      notes(one.warnings),
    ),
  ];
}

function fee({ fee, market_value_eur: value }) {
  const premium = fee?.estimate_eur ? growth(value, fee.estimate_eur) : null;
  return h(
    ".lead",
    h("h2", "Fee estimate"),
    h(
      "p",
      h("b.headline", fee ? euros(fee.estimate_eur) : "No estimate"),
      premium != null && h("span.quiet", change(premium), " on market value"),
    ),
    fee?.estimate_eur > 0 && feeScale(fee, value, "Market value"),
  );
}

function figures(one) {
  const ahead = one.development ?? {};
  if (!one.fee && !one.development)
    return stats(stat("Last market value", euros(one.market_value_eur)));
  return stats(
    stat("Market value", euros(one.market_value_eur)),
    stat(
      "Value in a year",
      [euros(ahead.value_eur), " ", ahead.value_eur && change(yearAhead(one))],
      ahead.value_eur && range(ahead),
    ),
    stat("Chance that it rises", percent(ahead.chance_of_rise)),
    stat("Contract ends", one.contract_until ? month(one.contract_until) : "Unknown"),
    stat(
      "Quality",
      number(ahead.quality),
      ahead.quality_next_year != null && `${number(ahead.quality_next_year)} in a year`,
    ),
    stat("Minutes", number(one.minutes_last_year), "In the last year"),
  );
}
