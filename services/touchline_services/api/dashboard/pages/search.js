// Every player and club whose name is like the text.

import { route } from "../core/api.js";
import { day } from "../core/format.js";
import { grid, heading, panel } from "../parts/panel.js";
import { clubLink, figure, money, PLAYER, stacked, table, text, WIDE } from "../parts/table.js";

const PLAYERS = [
  PLAYER,
  figure("Born", (one) => day(one.born)),
  money("Market value", "market_value_eur", WIDE),
  money("Fee estimate", "fee_estimate_eur"),
];
const CLUBS = [
  text("Club", (one) => stacked(clubLink(one.club_id, one.name), one.league ?? one.country)),
  money("Squad value", "squad_value_eur"),
];

export default function search(view) {
  const results = (title, kind, columns, span) =>
    panel(view, {
      title,
      span,
      csv: "items",
      empty: "No name is like this. Try fewer words.",
      from: () => route(kind, { q: view.query.q || " ", limit: 50 }),
      show: ({ items }) => table(items, columns),
    });
  return [
    heading(view, "Search", "Best match first. Accents and small typos do not matter."),
    grid(results("Players", "players", PLAYERS, 8), results("Clubs", "clubs", CLUBS, 4)),
  ];
}
