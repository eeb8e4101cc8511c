// What several views show.

import { h, fill, languageName, marked, number } from "./dom.js";
import { get, link, state } from "./server.js";

const COLOURS = 7;
const NARROW = 860; // as in style.css

/** The largest languages have a colour each, and the rest share a grey. */
export function colourOf(language) {
  const sizes = state.progress?.languages ?? {};
  const rank = Object.keys(sizes)
    .sort((a, b) => sizes[b] - sizes[a])
    .indexOf(language);
  return `colour-${rank >= 0 && rank < COLOURS ? rank : "other"}`;
}

export const languageTag = (code) =>
  h("span.tag", { title: languageName(code) }, h(`i.dot.${colourOf(code)}`), code);

export const heading = (title, ...below) => h(".heading", h("h1", { dir: "auto" }, title), below);
export const empty = (message) => h("p.empty", message);

/** Links that narrow a view to one language. */
export function languageFilter(view, parameters, withCounts = false) {
  const chip = (language, ...content) =>
    h(
      "a.chip",
      {
        href: link(view, { ...parameters, language }),
        "aria-current": language === (parameters.language ?? ""),
      },
      content,
    );
  const languages = Object.entries(state.progress.languages).sort((a, b) => b[1] - a[1]);
  return h(
    ".chips",
    chip("", "All languages"),
    languages.map(([code, count]) =>
      chip(
        code,
        h(`i.dot.${colourOf(code)}`),
        languageName(code),
        withCounts && h("span.muted", number(count)),
      ),
    ),
  );
}

export function hitRow(hit) {
  const verdict = { accept: h("span.badge.good", "Accepted"), reject: h("span.badge.bad", "Rejected") }[
    hit.verdict
  ];
  return h(
    "a.hit",
    { href: link("document", { id: hit.id, label: hit.label }) },
    h(
      ".hit-head",
      h("strong", { dir: "auto" }, hit.title.text ? marked(hit.title) : hit.id),
      verdict,
      languageTag(hit.language),
      hit.score > 0 && h("span.score", hit.score.toFixed(2)),
    ),
    h("p", { dir: "auto" }, marked(hit.passage)),
  );
}

/** A list with a button for more. `load(offset)` gives `{total, rows}`. */
export async function pagedList(load, whenEmpty) {
  const rows = h(".rows");
  const more = h("button.more", { onclick: extend });
  async function extend() {
    more.disabled = true;
    const page = await load(rows.children.length).finally(() => (more.disabled = false));
    rows.append(...page.rows);
    fill(more, `Show more (${number(page.total - rows.children.length)} left)`);
    more.hidden = rows.children.length >= page.total;
  }
  await extend();
  return rows.children.length ? h("", rows, more) : empty(whenEmpty);
}

/** A class's documents; without a `label`, those that have none. */
export async function documentList(label, language) {
  const count = h("span.muted");
  const list = await pagedList(async (offset) => {
    const { total, hits } = await get("documents", { label, language, offset });
    fill(count, number(total));
    return { total, rows: hits.map((hit) => hitRow({ ...hit, label })) };
  }, "There are no such documents.");
  return h("section.card", h("h2", "Documents ", count), list);
}

/** How a name was understood. With `onChoose`, its senses can be ticked. */
export function meaningCard(meaning, onChoose) {
  const boxes = [];
  function senseRow(sense) {
    const box = onChoose && h("input", { type: "checkbox", checked: sense.weight > 0, value: sense.id });
    if (box) {
      boxes.push(box);
      box.onchange = () => onChoose(boxes.filter((each) => each.checked).map((each) => each.value));
    }
    const share = sense.weight >= 0.005 && h("span.score", `${Math.round(100 * sense.weight)}%`);
    const name = h("span.sense-name", h("strong", sense.name), h("code", sense.id), share);
    return h(box ? "label.sense" : ".sense", box, h("span", name, h("span.gloss", sense.gloss)));
  }
  function word([term, senses]) {
    const isChosen = (sense) => sense.weight >= 0.05;
    const others = senses.filter((sense) => !isChosen(sense));
    return h(
      ".word",
      h("h3", term ? `“${term}”` : "Added"),
      senses.filter(isChosen).map(senseRow),
      others.length > 0 &&
        h("details", h("summary", `Other senses (${others.length})`), others.map(senseRow)),
    );
  }
  const terms = Object.entries(meaning.terms).filter(([, words]) => words.length);
  return h(
    "aside.card.meaning",
    h("h2", "How it is understood"),
    [...Map.groupBy(meaning.senses, (sense) => sense.term)].map(word),
    meaning.unknown.length > 0 && h("p.note", `Not in the knowledge base: ${meaning.unknown.join(", ")}.`),
    terms.length > 0 &&
      h(
        "details.word",
        { open: innerWidth > NARROW },
        h("summary", "Weightiest terms"),
        terms.map(([code, words]) => h(".terms", languageTag(code), h("span", words.join(", ")))),
      ),
  );
}
