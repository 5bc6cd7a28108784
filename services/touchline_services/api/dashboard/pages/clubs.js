// The most valuable squads.

import { route } from "../core/api.js";
import { leagueSelect } from "../parts/controls.js";
import { shareBar } from "../parts/figures.js";
import { grid, heading, panel } from "../parts/panel.js";
import { clubLink, leagueLink, money, table, text, WIDE } from "../parts/table.js";

export default function clubs(view) {
  const show = ({ items }) =>
    table(items, [
      text("Club", (one) => clubLink(one.club_id, one.name)),
      text("League", (one) => leagueLink(one.league_id, one.league), WIDE),
      text("", (one) => shareBar(one.squad_value_eur / (items[0].squad_value_eur || 1)), WIDE),
      money("Squad value", "squad_value_eur"),
    ]);
  const squads = panel(view, {
    title: "Most valuable squads",
    about: "The market value of the players that each club owns",
    csv: "items",
    rows: 14,
    live: [],
    from: () => route("clubs", { league_id: view.query.league_id, limit: 50 }),
    show,
    empty: "No club has any valued players yet.",
  });
  return [
    heading(view, "Clubs", "Search finds any other club.", leagueSelect(view, "All leagues")),
    grid(squads),
  ];
}
