// A document with its decisions, alone or from the queue; and pasted text.

import { counted, fill, h, toast } from "./dom.js";
import { empty, heading } from "./parts.js";
import { classPicker } from "./picker.js";
import { holds, reader } from "./reader.js";
import { get, link, post, setProgress, state } from "./server.js";

const KEYS = [
  ["↑ ↓", "select"],
  ["A", "accept"],
  ["R", "reject"],
  ["/", "add"],
  ["Enter", "confirm"],
  ["S", "skip"],
  ["U", "undo"],
];

// Decisions go to the server one after another, in the order of the keys, however fast they come.
let last = Promise.resolve();
function inTurn(action) {
  const result = last.then(action);
  last = result.catch(() => {});
  return result;
}

/** Take back the last step, and give the id of its document. */
async function undo() {
  const { undone } = setProgress(await post("undo"));
  toast(undone.length ? `Undid the last decision on ${undone[0].document}.` : "There is nothing to undo.");
  return undone[0]?.document;
}

/** A document to decide on. `next()` gives the one to show after it, if there is a queue. */
function desk(first, selected, next) {
  let text = first;
  let isOver = false;

  async function load(id, label) {
    text = await get("document", { id });
    view.show(text, label ?? null);
    nameButton();
  }

  const decide = async (decisions) =>
    setProgress(
      await post("decisions", { decisions: decisions.map((each) => ({ document: text.id, ...each })) }),
    );

  async function say(label, verdict) {
    if (!label) return;
    await decide([{ label: label.id, verdict: label.verdict === verdict ? "withdraw" : verdict }]);
    await load(text.id, label.id);
  }

  async function advance(isSkipped) {
    // A document with an accepted label has left the queue, so there is nothing to step over.
    const id = await next(isSkipped && !text.labels.some((label) => label.verdict === "accept"));
    isOver = id === null;
    if (isOver) return dispatchEvent(new Event("refresh"));
    await load(id);
    scrollTo(0, 0);
  }

  async function confirm() {
    const accepted = text.labels.filter((label) => holds(label, text) && !label.verdict);
    await decide([...accepted.map(({ id }) => ({ label: id, verdict: "accept" })), { verdict: "complete" }]);
    await (next ? advance(false) : load(text.id));
  }

  async function takeBack() {
    const id = await undo();
    if (id === undefined) return;
    if (next || id === text.id) await load(id);
    else location.hash = link("document", { id });
  }

  const act = (action) => () => inTurn(() => isOver || action());
  const picker = classPicker(({ id }) => inTurn(() => say({ id }, "accept")));
  const title = "The accepted and suggested labels are right, and there are no others";
  const confirmButton = h("button.primary", { onclick: act(confirm), title });
  function nameButton() {
    const count = text.labels.filter((label) => holds(label, text)).length;
    fill(confirmButton, count ? `Confirm ${counted(count, "label")}` : "Confirm: no class");
  }
  nameButton();
  const buttons = h(
    ".desk-buttons",
    confirmButton,
    next && h("button", { onclick: act(() => advance(true)) }, "Skip"),
    h("button", { onclick: act(takeBack) }, "Undo"),
  );
  const keys = h(
    "p.keys",
    KEYS.filter(([key]) => next || key !== "S").map(([key, name]) => h("span", h("kbd", key), name)),
  );
  const view = reader(text, {
    selected,
    onVerdict: (label, verdict) => inTurn(() => say(label, verdict)),
    footer: h(".desk", picker.element, buttons, keys),
  });
  const [down, up] = [act(() => view.move(1)), act(() => view.move(-1))];
  view.element.keys = {
    ...{ arrowdown: down, j: down, arrowup: up, k: up },
    a: act(() => say(view.current(), "accept")),
    r: act(() => say(view.current(), "reject")),
    "/": picker.focus,
    enter: act(confirm),
    s: next && act(() => advance(true)),
    u: act(takeBack),
  };
  return view.element;
}

export async function documentView({ id, label }) {
  return desk(await get("document", { id }), label);
}

export async function queue() {
  let skipped = 0;
  const left = h("p.muted");
  async function next(isSkipped) {
    skipped += isSkipped;
    const { total, id } = await get("queue", { offset: skipped });
    fill(left, `${counted(total, "document")} to go. Those that teach the classifier most come first.`);
    return id;
  }
  const id = await next(false);
  if (id !== null) return [heading("Review", left), desk(await get("document", { id }), undefined, next)];
  const takeBack = () => undo().then(() => dispatchEvent(new Event("refresh")));
  return [
    heading("Review"),
    h(
      ".card",
      empty("Every document has been reviewed."),
      h("button.more", { onclick: takeBack }, "Undo the last decision"),
    ),
  ];
}

let pasted = "";

export function newText() {
  const result = h("");
  const box = h("textarea.focus", {
    value: pasted,
    rows: 6,
    required: true,
    dir: "auto",
    placeholder: "Paste a text in any language",
    "aria-label": "Text",
    oninput: () => (pasted = box.value),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  });
  async function submit(event) {
    event.preventDefault();
    fill(result, reader(await post("text", { text: box.value.toWellFormed() })).element);
  }
  const form = h("form.paste", { onsubmit: submit }, box, h("button.primary", "Classify"));
  const note = `It is not stored${state.project.review ? ", and not added to the index" : ""}.`;
  return [heading("Try a text", h("p.muted", note)), form, result];
}
