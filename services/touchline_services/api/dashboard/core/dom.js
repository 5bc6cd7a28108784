// Builds elements. A string is always a text node, so no data is ever read as markup.

/** `h("a.button", {href, onclick}, "Text")`. Attributes are optional; `--name` sets a CSS variable. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, content);
}

/** Replaces the children. Null, false and empty text are left out, so `condition && node` works. */
export function fill(element, ...content) {
  element.replaceChildren(...content.flat(Infinity).filter((one) => one || one === 0));
  return element;
}

const CONTROLS = "a, button, input, select, summary, [tabindex]";
const identity = (one) => one.dataset.key ?? one.getAttribute("href") ?? one.textContent;

/** Like `fill`, but a live update takes neither the focus nor a table's scrolling from the user. */
export function refill(element, ...content) {
  const focused = element.contains(document.activeElement) && identity(document.activeElement);
  const scrolled = [...element.querySelectorAll(".scroll")].map((one) => [
    one.scrollLeft,
    one.scrollTop,
  ]);
  fill(element, content);
  element
    .querySelectorAll(".scroll")
    .forEach((one, at) => scrolled[at] && one.scrollTo(...scrolled[at]));
  if (focused === false) return;
  [...element.querySelectorAll(CONTROLS)]
    .find((one) => identity(one) === focused)
    ?.focus({ preventScroll: true });
}

export function toast(...content) {
  const note = h(
    ".toast",
    h("div", content),
    h("button", { "aria-label": "Dismiss", onclick: () => note.remove() }, "×"),
  );
  document.getElementById("toasts").append(note);
  setTimeout(() => note.remove(), 10_000);
}

/** A modal form. `submit` gets its FormData; if that throws, the form stays open and says why. */
export function ask(title, action, content, submit) {
  return new Promise((resolve) => {
    const problem = h("p.problem", { role: "alert" });
    const confirm = h("button.button.primary", action);
    async function onsubmit(event) {
      event.preventDefault();
      confirm.disabled = true;
      try {
        resolve((await submit(new FormData(event.target))) ?? true);
        dialog.close();
      } catch (error) {
        fill(problem, error.message);
        confirm.disabled = false;
      }
    }
    function onclose() {
      dialog.remove();
      resolve(false);
    }
    const cancel = h("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel");
    const form = h(
      "form",
      { onsubmit },
      h("h2", title),
      content,
      problem,
      h(".actions", cancel, confirm),
    );
    const dialog = h("dialog", { "aria-label": title, onclose }, form);
    document.body.append(dialog);
    dialog.showModal();
  });
}
