// Building elements. Strings only ever become text nodes, so no document or class name can be markup.

/** `h("a.link", {href}, "text")`. Properties go on the element; `aria-*` and `role` become attributes. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key === "style") Object.assign(element.style, value);
      else if (key.startsWith("aria-") || key === "role") element.setAttribute(key, value);
      else element[key] = value;
    }
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  const nodes = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) nodes.append(child);
  element.replaceChildren(nodes);
  return element;
}

/** A text with some spans marked. The server counts code points, and JavaScript does not. */
export function marked({ text, marks }) {
  if (!marks.length) return text;
  const characters = Array.from(text);
  const cut = (start, end) => characters.slice(start, end).join("");
  const parts = marks.map(([start, end], i) => [
    cut(marks[i - 1]?.[1] ?? 0, start),
    h("mark", cut(start, end)),
  ]);
  return [parts, cut(marks.at(-1)[1])];
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + ".";

const languageNames = new Intl.DisplayNames("en", { type: "language" });
export const languageName = (code) => (code === "und" ? "Undetermined" : languageNames.of(code));

let toastTimer;
export function toast(message, isError = false) {
  const element = fill(document.getElementById("toast"), message);
  element.classList.toggle("error", isError);
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), isError ? 10000 : 4000);
}
