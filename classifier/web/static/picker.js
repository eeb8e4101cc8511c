// A box that finds a class as its name is typed.

import { fill, h } from "./dom.js";
import { get, latestOnly } from "./server.js";

export function classPicker(onPick) {
  const latest = latestOnly();
  const options = h("ul.options", { id: "class-options", role: "listbox" });
  const input = h("input", {
    placeholder: "Add a label",
    role: "combobox",
    "aria-label": "Add a label",
    "aria-controls": options.id,
    "aria-expanded": false,
    oninput: () => (searching = find()),
    onblur: () => show([]),
    onkeydown: key,
  });
  let classes = [];
  let chosen = 0;
  let searching;

  const lookUp = async (words) => (words.trim() ? (await get("classes", { words, limit: 8 })).classes : []);

  async function find() {
    const found = await latest(lookUp(input.value));
    if (document.activeElement === input) show(found, 0, Boolean(input.value.trim()));
  }

  function show(found, position = 0, sayIfNone = false) {
    [classes, chosen] = [found, position];
    input.setAttribute("aria-expanded", classes.length > 0);
    const option = (class_, i) =>
      h(
        "li",
        { role: "option", "aria-selected": i === chosen, onmousedown: () => pick(class_) },
        class_.name,
      );
    fill(options, classes.map(option), sayIfNone && !classes.length && h("li.muted", "No such class"));
    options.children[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function pick(class_) {
    input.value = "";
    input.blur();
    onPick(class_);
  }

  async function key(event) {
    const step = { ArrowDown: 1, ArrowUp: classes.length - 1 }[event.key];
    if (step && classes.length) {
      event.preventDefault();
      show(classes, (chosen + step) % classes.length);
    } else if (event.key === "Escape") {
      input.blur();
    } else if (event.key === "Enter" && !event.isComposing) {
      await searching; // a quick typist is ahead of the list
      if (classes[chosen]) pick(classes[chosen]);
    }
  }

  return { element: h(".picker", input, options), focus: () => input.focus() };
}
