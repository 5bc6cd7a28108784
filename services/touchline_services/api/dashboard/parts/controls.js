// Inputs that are bound to parameters of the page's address.

import { get, route } from "../core/api.js";
import { fill, h } from "../core/dom.js";

export const POSITIONS = ["Goalkeeper", "Defender", "Midfield", "Attack"].map((one) => [one, one]);

/** A new filter starts again from the first page. */
const put = (view, name, value) => view.set({ [name]: value, offset: null });

/** `options` are pairs of value and label, or a promise of them. */
export function select(view, label, name, options, none = "Any") {
  const input = h("select", { onchange: () => put(view, name, input.value) });
  const show = () => (input.value = view.query[name] ?? "");
  const list = (pairs) =>
    fill(
      input,
      [["", none], ...pairs].map(([value, text]) => h("option", { value }, text)),
    );
  list([]);
  Promise.resolve(options).then(list).then(show);
  view.track(show);
  return h("label.field", h("span", label), input);
}

export function leagueSelect(view, none = "Any") {
  const pairs = ({ items }) =>
    items.filter((one) => one.league_id !== "UEFA").map((one) => [one.league_id, leagueName(one)]);
  const sorted = (answer) => pairs(answer).sort((a, b) => a[1].localeCompare(b[1]));
  return select(
    view,
    "League",
    "league_id",
    get(route("leagues")).then(sorted, () => []),
    none,
  );
}

export const leagueName = (league) =>
  league.country ? `${league.name} (${league.country})` : league.name;

/** The parameter is what the user types times `unit`: a million for a box marked €m. */
export function numberInput(view, label, name, { unit = 1, ...attributes } = {}) {
  const tidy = (value) => Number(value.toPrecision(12));
  const read = () => (input.value === "" ? null : tidy(input.valueAsNumber * unit));
  const input = h("input", {
    type: "number",
    step: "any",
    min: 0,
    ...attributes,
    onchange: () => put(view, name, read()),
  });
  view.track(() => (input.value = view.query[name] ? tidy(view.query[name] / unit) : ""));
  return h("label.field", h("span", label), input);
}

export function dateInput(view, label, name) {
  // While the year is being typed, the box passes through dates such as 0020.
  const onchange = () =>
    input.validity.valid && !input.validity.badInput && put(view, name, input.value);
  const input = h("input", { type: "date", min: "1900-01-01", max: "2100-12-31", onchange });
  view.track(
    () => input.value !== (view.query[name] ?? "") && (input.value = view.query[name] ?? ""),
  );
  return h("label.field", h("span", label), input);
}

/** A row of buttons, of which `fallback` is pressed while the address names none. */
export function tabs(view, label, name, options, fallback = options[0][0]) {
  const buttons = options.map(([value, text]) =>
    h("button", { onclick: () => view.set({ [name]: value === fallback ? null : value }) }, text),
  );
  view.track(() =>
    buttons.forEach(
      (button, at) =>
        (button.ariaPressed = String(options[at][0] === (view.query[name] ?? fallback))),
    ),
  );
  return h(".tabs", { role: "group", "aria-label": label }, buttons);
}

export const only = (query, names) => Object.fromEntries(names.map((name) => [name, query[name]]));
