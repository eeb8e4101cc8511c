// A text beside its labels. The selected label's evidence is marked in the text.

import { fill, h, languageName, marked, sentence } from "./dom.js";
import { languageTag } from "./parts.js";
import { link, state } from "./server.js";

/** Whether the document has the label as things stand. */
export const holds = (label, text) =>
  label.verdict ? label.verdict === "accept" : label.assigned && !text.complete;

function evidenceList(label, text) {
  const of = (kind) => label.evidence.filter((each) => each.kind === kind);
  const word = ({ text, via }) =>
    h(
      "span.evidence-word",
      h("mark", text),
      via && via.toLowerCase() !== text.toLowerCase() && h("span.muted", ` → ${via}`),
    );
  const neighbour = ({ text: id }) => {
    const title = text.neighbours?.[id];
    return h(
      "li",
      title === undefined ? id : h("a", { href: link("document", { id, label: label.id }) }, title || id),
    );
  };
  return h(
    ".evidence",
    of("word").length > 0 && h("p.words", of("word").map(word)),
    of("neighbour").length > 0 && [h("h3", "Similar documents"), h("ul", of("neighbour").map(neighbour))],
    of("encoder").map((each) => h("p.muted", `Close in meaning, by ${each.text}`)),
    h("a.class-link", { href: link("class", { id: label.id }) }, "Open the class →"),
  );
}

function status(label, text) {
  if (label.verdict === "accept") return h("span.badge.good", "Accepted");
  if (label.verdict === "reject") return h("span.badge.bad", "Rejected");
  return holds(label, text) ? h("span.badge.info", "Suggested") : h("span.badge", "Runner-up");
}

function metadata(values = {}) {
  const row = ([key, value]) => [
    h("dt", key),
    h("dd", typeof value === "string" ? value : JSON.stringify(value)),
  ];
  return (
    Object.keys(values).length > 0 &&
    h("details.metadata", h("summary", "Metadata"), h("dl", Object.entries(values).map(row)))
  );
}

/** `onVerdict(label, verdict)` adds buttons to each label, and `footer` goes below them. */
export function reader(text, { selected, onVerdict, footer } = {}) {
  const article = h("article.card.text");
  const list = h(".labels");
  const note = h("");
  const current = () => text.labels.find((label) => label.id === selected) ?? text.labels[0];

  function row(label) {
    const button = (verdict, symbol, name) =>
      h(
        `button.verdict.${verdict}`,
        {
          title: name,
          "aria-label": `${name} ${label.name}`,
          "aria-pressed": label.verdict === verdict,
          onclick: () => onVerdict(label, verdict),
        },
        symbol,
      );
    const isCurrent = label === current();
    const score = label.score > 0 && !label.given && h("span.score", label.score.toFixed(2));
    return h(
      `.label${isCurrent ? ".current" : ""}${holds(label, text) ? ".holds" : ""}`,
      h(
        ".label-head",
        h(
          "button.label-name",
          { "aria-expanded": isCurrent, onclick: () => show(text, label.id) },
          h("strong", { dir: "auto" }, label.name),
          h("span", status(label, text), score),
        ),
        onVerdict && [button("accept", "✓", "Accept"), button("reject", "✕", "Reject")],
      ),
      isCurrent && evidenceList(label, text),
    );
  }

  function show(newText, newSelected = current()?.id) {
    [text, selected] = [newText, newSelected];
    const { title_marks = [], marks = [] } = current() ?? {};
    fill(
      article,
      h(
        "p.about",
        state.progress ? languageTag(text.language) : null,
        languageName(text.language),
        text.id && h("code", text.id),
      ),
      text.title &&
        h("h2", { dir: "auto", lang: text.language }, marked({ text: text.title, marks: title_marks })),
      h(".body", { dir: "auto", lang: text.language }, marked({ text: text.text, marks })),
      metadata(text.metadata),
    );
    fill(list, text.labels.map(row));
    showCurrent();
    const isBare = text.reason && !text.labels.some((label) => holds(label, text));
    fill(
      note,
      text.complete
        ? h("p.note.good", "Reviewed: it has the accepted labels and no others.")
        : isBare && h("p.note", sentence(`no label: ${text.reason}`)),
    );
  }

  /** Scrolls the list alone: the text must stay where the reader is. */
  function showCurrent() {
    const { offsetTop = 0, offsetHeight = 0 } = list.querySelector(".current") ?? {};
    const lowest = offsetTop + offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, lowest));
  }

  function move(step) {
    const next = text.labels[text.labels.indexOf(current()) + step];
    if (next) show(text, next.id);
  }

  show(text);
  new ResizeObserver(showCurrent).observe(list); // it has no size until it is on the page
  const element = h(".columns.reader", article, h("aside.card", h("h2", "Labels"), note, list, footer));
  return { element, show, move, current };
}
