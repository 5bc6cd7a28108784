// Follows the server-sent events with fetch, as EventSource cannot send the token.

import { request, route } from "./api.js";

const BATCH_MS = 1000;
const RETRY_MS = 1000;
const SILENCE_MS = 40_000; // The server says something every 15 seconds.

const listeners = new Set();
const watchers = new Set();
let [lastId, waiting, resting] = [null, [], false];

/** `hear` gets the events, each `{kind, data}`, in batches at most a second apart. */
export function listen(hear, signal) {
  listeners.add(hear);
  signal?.addEventListener("abort", () => listeners.delete(hear));
}

export const onConnection = (watch) => watchers.add(watch);

/** Tells the listeners of an event: the server's, or one of the page's own. */
export function announce(kind, data = {}) {
  waiting.push({ kind, data });
  if (!resting) rest(0);
}

function rest(milliseconds) {
  resting = true;
  setTimeout(() => {
    const events = waiting.splice(0);
    resting = false;
    if (!events.length) return;
    rest(BATCH_MS);
    listeners.forEach((hear) => hear(events));
  }, milliseconds);
}

/** A hidden tab lets go, since a browser allows a site only six connections for all its tabs. */
export async function follow() {
  for (let isLate = false; ; isLate = true) {
    if (document.hidden) {
      isLate = true;
      await new Promise((shown) =>
        document.addEventListener("visibilitychange", shown, { once: true }),
      );
    }
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    document.addEventListener("visibilitychange", hangUp, { signal: connection.signal });
    window.addEventListener("offline", hangUp, { signal: connection.signal });
    await read(connection, isLate).catch(hangUp);
    hangUp();
    watchers.forEach((watch) => watch(false));
    if (!document.hidden) await new Promise((wake) => setTimeout(wake, RETRY_MS));
  }
}

async function read(connection, isLate) {
  const headers = lastId ? { "Last-Event-ID": lastId } : {};
  const response = await request(route("stream"), {
    headers,
    signal: connection.signal,
    quiet: true,
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  watchers.forEach((watch) => watch(true));
  if (isLate && !lastId) announce("refresh"); // With no place to resume from, anything may have changed.
  for (let rest = ""; ;) {
    const deadline = setTimeout(() => connection.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(deadline));
    if (done) return;
    const messages = (rest + value).split("\n\n");
    rest = messages.pop();
    messages.forEach(take);
  }
}

function take(message) {
  const fields = Object.fromEntries(message.split("\n").map((line) => line.split(/: ?(.*)/s, 2)));
  lastId = fields.id ?? lastId;
  if (fields.event) announce(fields.event, JSON.parse(fields.data));
}
