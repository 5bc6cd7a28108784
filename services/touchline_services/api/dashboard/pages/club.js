// One club: its squad, contracts, spending and trading partners.

import { route } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, day, dotted, euros, month, number, percent, season } from "../core/format.js";
import { bars, chart, colour } from "../parts/charts.js";
import { shareBar, stat, stats } from "../parts/figures.js";
import { heading, notes, panel, subject } from "../parts/panel.js";
import {
  clubLink,
  figure,
  leagueLink,
  money,
  playerLink,
  price,
  stacked,
  table,
  tag,
  text,
  WIDE,
} from "../parts/table.js";

const SEASONS_DRAWN = 12;
const PLAYER = text("Player", (one) =>
  stacked(playerLink(one.player_id, one.name), dotted(one.position, one.age && `aged ${one.age}`)),
);
const loan = (one) =>
  one.standing !== "owned" &&
  stacked(
    tag(one.standing === "borrowed" ? "Borrowed" : "Loaned out"),
    clubLink(one.other_club_id, one.other_club),
  );
const FEE = figure("Fee estimate", (one) => h("b", euros(one.fee_estimate_eur)));
const CONTRACT = (more) => figure("Contract", (one) => month(one.contract_until), more);
const SQUAD = [
  PLAYER,
  text("Loan", loan, WIDE),
  CONTRACT(WIDE),
  money("Market value", "market_value_eur"),
  FEE,
];
const CLUB = text("Club", (one) => clubLink(one.club_id, one.club));

export default function club(view) {
  const isOurs = ({ kind, data }) =>
    kind === "transfer" && [data.from_club_id, data.to_club_id].includes(view.id);
  const source = { from: route(["clubs", view.id]), live: isOurs };
  const part = (title, about, span, csv, show, empty) =>
    panel(view, { ...source, title, about, span, csv, show, empty });
  const list =
    (name, columns, keep = () => true) =>
    (page) =>
      table(page[name].filter(keep), columns, { most: 8 });
  const isBorrowed = (one) => one.standing === "borrowed";
  const deals = [
    text("Player", (one) =>
      stacked(playerLink(one.player_id, one.name), [
        one.movement === "in" ? "from " : "to ",
        clubLink(one.other_club_id, one.other_club) ?? "an unknown club",
      ]),
    ),
    figure("Fee", (one) => stacked(price(one), day(one.date))),
  ];
  const partners = [
    CLUB,
    figure("Deals", (one) => number(one.deals)),
    money("Paid", "spent_eur"),
    money("Received", "received_eur"),
  ];
  const similar = [
    CLUB,
    text("", (one) => shareBar(one.similarity), WIDE),
    figure("Alike", (one) => percent(one.similarity)),
  ];
  return subject(view, { ...source, show: (page) => summary(view, page) }, () => [
    part(
      "Owned players",
      "With those out on loan",
      7,
      "items",
      list("items", SQUAD, (one) => !isBorrowed(one)),
      "It owns nobody in the records.",
    ),
    part(
      "Expiring contracts",
      "Owned players with a year or less left",
      5,
      "expiring",
      list("expiring", [PLAYER, CONTRACT(), FEE]),
      "No known contract ends within a year.",
    ),
    part(
      "Spending and income",
      "Disclosed fees by season. Pale seasons are unfinished or partly recorded",
      7,
      "seasons",
      spending,
      "No deals of this club are on record.",
    ),
    part(
      "Latest deals",
      "In and out",
      5,
      "deals",
      list("deals", deals),
      "No deals of this club are on record.",
    ),
    part(
      "Trading partners",
      "The clubs it deals with most",
      7,
      "partners",
      list("partners", partners),
      "It has dealt with nobody.",
    ),
    part(
      "Similar clubs",
      "By their place in the transfer network",
      5,
      "similar",
      list("similar", similar),
      "It has too few deals to compare.",
    ),
    part(
      "Borrowed players",
      "Here on loan, so outside the squad's value",
      12,
      "items",
      list("items", SQUAD, isBorrowed),
      "Nobody is here on loan.",
    ),
  ]);
}

function summary(view, page) {
  const { squad } = page;
  const latest = page.seasons.toSorted((a, b) => a.season - b.season).at(-1);
  const expiring = page.expiring.reduce((sum, one) => sum + (one.market_value_eur ?? 0), 0);
  const facts = [page.country, leagueLink(page.league_id, page.league)].filter(Boolean);
  return [
    heading(
      view,
      page.name,
      h(
        "ul.facts",
        facts.map((fact) => h("li", fact)),
      ),
    ),
    h(
      "section.panel.summary",
      { "aria-label": "Squad value" },
      stats(
        stat("Owned", euros(squad.owned_eur), counted(squad.owned_players, "player")),
        stat(
          "Of which loaned out",
          euros(squad.loaned_out_eur),
          counted(squad.loaned_out_players, "player"),
        ),
        stat("Borrowed", euros(squad.borrowed_eur), counted(squad.borrowed_players, "player")),
        stat("Expiring within a year", euros(expiring), counted(page.expiring.length, "player")),
        latest &&
          stat(
            `Net spend ${season(latest.season)}`,
            euros(latest.net_eur),
            `${euros(latest.spent_eur)} out, ${euros(latest.received_eur)} in`,
          ),
      ),
      notes(page.warnings),
    ),
  ];
}

function spending(page) {
  const seasons = page.seasons.toSorted((a, b) => a.season - b.season).slice(-SEASONS_DRAWN);
  const series = (label, field, shade) =>
    bars(
      label,
      seasons.map((one) => one[field]),
      shade,
      { pale: seasons.map((one) => one.thin) },
    );
  const datasets = [
    series("Spent", "spent_eur", colour("accent")),
    series("Received", "received_eur", colour("mark")),
  ];
  return (
    seasons.length > 0 &&
    chart("Fees spent and received in each season", {
      type: "bar",
      labels: seasons.map((one) => season(one.season)),
      datasets,
      size: "large",
    })
  );
}
