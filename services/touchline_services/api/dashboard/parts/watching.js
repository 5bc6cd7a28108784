// The forms that make and change watchlists.

import { get, route, send } from "../core/api.js";
import { ask, h, toast } from "../core/dom.js";
import { link } from "../core/router.js";

/** The inputs for a list's own settings, filled from `list`. */
export const listFields = (list = { name: "", move_percent: 10 }) => [
  h(
    "label.field",
    h("span", "Name"),
    h("input", {
      name: "name",
      value: list.name,
      required: true,
      maxlength: 200,
      autocomplete: "off",
    }),
  ),
  h(
    "label.field",
    h("span", "Alert when a fee estimate moves by, %"),
    h("input", {
      name: "move_percent",
      type: "number",
      value: list.move_percent,
      required: true,
      min: 0.1,
      max: 1000,
      step: "any",
    }),
  ),
];

export const listSettings = (form) => ({
  name: form.get("name"),
  move_percent: Number(form.get("move_percent")),
});

/** Asks which list these players go on. `who` names them. */
export async function watch(playerIds, who) {
  const answer = await get(route("watchlists")).catch((error) => toast(error.message));
  if (!answer) return;
  const fresh = h(
    "fieldset",
    listFields({ name: answer.items.length ? "" : "My targets", move_percent: 10 }),
  );
  const isOn = (list) => playerIds.every((id) => list.player_ids.includes(id));
  const options = answer.items.map((list) =>
    h("option", { value: list.watchlist_id }, list.name + (isOn(list) ? " (already on it)" : "")),
  );
  const choice = h(
    "select",
    { onchange: reveal },
    options,
    h("option", { value: "" }, "A new list…"),
  );

  function reveal() {
    fresh.disabled = fresh.hidden = choice.value !== "";
  }

  function save(form) {
    if (choice.value) return send("PATCH", route(["watchlists", choice.value]), { add: playerIds });
    return send("POST", route("watchlists"), { ...listSettings(form), player_ids: playerIds });
  }

  reveal();
  const list = await ask(
    `Watch ${who}`,
    "Save",
    [options.length > 0 && h("label.field", h("span", "List"), choice), fresh],
    save,
  );
  if (list)
    toast(
      `Watching ${who} on `,
      h("a", { href: link(["watchlists", list.watchlist_id]) }, list.name),
    );
}
