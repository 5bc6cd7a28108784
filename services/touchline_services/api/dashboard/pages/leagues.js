// Every league's spend in its current window.

import { route } from "../core/api.js";
import { grid, heading, panel } from "../parts/panel.js";
import { leaguesTable } from "../parts/spend.js";

export default function leagues(view) {
  const spend = panel(view, {
    title: "Spend and forecast",
    about:
      "Disclosed fees, loan fees included. Net is what is paid to other leagues less what they pay",
    from: route("leagues"),
    live: ["forecast"],
    csv: "items",
    rows: 14,
    empty: "No league has any deals yet.",
    show: ({ items }) => leaguesTable(items),
  });
  return [
    heading(view, "Leagues", "What each has spent this window, and where it is heading."),
    grid(spend),
  ];
}
