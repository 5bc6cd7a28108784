// The address after `#` holds the whole state of a page, so every view can be shared.

import { queryString } from "./api.js";
import { fill, h } from "./dom.js";

export const link = (parts, query) =>
  `#/${[parts].flat().map(encodeURIComponent).join("/")}${queryString(query)}`;

function parse(hash) {
  const [path, search] = hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  const [section, id = ""] = path.split(/\/(.*)/s);
  // A mistyped escape is left as it is, where decodeURIComponent would throw.
  const decoded = new URLSearchParams(`id=${id.replace(/[&+]/g, encodeURIComponent)}`).get("id");
  return { section, id: decoded, search: new URLSearchParams(search) };
}

/** One visit to a page. Its `signal` aborts when the user leaves. */
class View {
  #search;
  #followers = [];
  #leaving = new AbortController();
  signal = this.#leaving.signal;

  constructor({ section, id, search }) {
    [this.section, this.id, this.#search] = [section, id, search];
  }

  get query() {
    return Object.fromEntries(this.#search);
  }

  all(name) {
    return this.#search.getAll(name);
  }

  /** Changes parameters in the address. An empty one is removed. */
  set(changes) {
    const kept = Object.fromEntries([...this.#search.keys()].map((name) => [name, this.all(name)]));
    const href = link(this.id ? [this.section, this.id] : this.section, { ...kept, ...changes });
    history.replaceState(null, "", href);
    this.adopt(parse(href).search);
  }

  adopt(search) {
    this.#search = search;
    this.#followers.forEach((follow) => follow());
  }

  /** Calls `follow` now, and whenever the parameters change. */
  track(follow) {
    this.#followers.push(follow);
    follow();
  }

  name(title) {
    if (!this.signal.aborted) document.title = `${title} · Touchline`;
  }

  leave() {
    this.#leaving.abort();
  }
}

/** `load(section, id)` gives a module whose default export makes the page's content from a View. */
export function startRouter(main, load) {
  let view = null;

  async function show(event) {
    const place = parse(location.hash);
    if (view?.section === place.section && view.id === place.id) return view.adopt(place.search);
    view?.leave();
    const visit = (view = new View(place));
    for (const tab of document.querySelectorAll("nav a")) {
      tab.ariaCurrent = tab.hash === link(place.section) ? "page" : null;
    }
    const page = await load(place.section, place.id).catch(() => ({ default: unreachable }));
    if (visit.signal.aborted) return;
    fill(main, page.default(visit));
    if (event) {
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
  }

  addEventListener("hashchange", show);
  show();
}

function unreachable() {
  const retry = h("button.button", { onclick: () => location.reload() }, "Try again");
  return h(".state.failed", { role: "alert" }, "This page could not be loaded.", retry);
}
