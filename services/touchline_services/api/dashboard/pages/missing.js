import { h } from "../core/dom.js";
import { heading } from "../parts/panel.js";

export default function missing(view) {
  return [
    heading(view, "Not found"),
    h(".state", "No page has this address.", h("a.button", { href: "#/" }, "Back to Live")),
  ];
}
