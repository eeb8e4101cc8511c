// The overview, a class, and topic search.

import { counted, fill, h, languageName, number } from "./dom.js";
import {
  colourOf,
  documentList,
  empty,
  heading,
  hitRow,
  languageFilter,
  meaningCard,
  pagedList,
} from "./parts.js";
import { get, latestOnly, link, state } from "./server.js";

function classRow(class_, largest) {
  const parts = class_.languages.map(({ language, documents }) =>
    h(`i.${colourOf(language)}`, {
      title: `${languageName(language)}: ${number(documents)}`,
      style: { width: `${(100 * documents) / largest}%` },
    }),
  );
  const size = state.progress && [h("span.bar", parts), h("span.count", number(class_.documents))];
  return h(
    "a.class-row",
    { href: link("class", { id: class_.id }) },
    h("span.name", { dir: "auto" }, class_.name),
    size,
  );
}

function tiles() {
  const { languages, unlabelled, classes_used, reviewed } = state.progress;
  const total = Object.values(languages).reduce((sum, count) => sum + count, 0);
  const tile = (name, value, note, href) =>
    h(
      href ? "a.card.tile" : ".card.tile",
      href ? { href } : {},
      h("span", name),
      h("strong", number(value)),
      h("small", note),
    );
  return h(
    ".tiles",
    tile("Documents", total, `in ${counted(Object.keys(languages).length, "language")}`),
    tile("Classes in use", classes_used, `of ${number(state.project.classes)}`),
    tile("Without a label", unlabelled, "See them →", link("unlabelled")),
    tile("Reviewed", reviewed, "Open the queue →", link("review")),
  );
}

export async function overview({ language }) {
  const list = h("");
  const latest = latestOnly();
  async function show(words) {
    const load = async (offset) => {
      const { total, largest, classes } = await get("classes", { words, language, offset });
      return { total, rows: classes.map((class_) => classRow(class_, largest)) };
    };
    fill(list, await latest(pagedList(load, "No class has these words in its names.")));
  }
  await show("");
  const filter = h("input", {
    type: "search",
    placeholder: "Find a class",
    "aria-label": "Find a class",
    oninput: () => show(filter.value),
  });
  return [
    heading("Overview", h("p.muted", state.project.name)),
    state.progress && [tiles(), languageFilter("", { language }, true)],
    h("section.card", h(".card-head", h("h2", "Classes"), filter), list),
  ];
}

export async function classView({ id, language }) {
  const [class_, documents] = await Promise.all([
    get("class", { id }),
    state.progress && documentList(id, language),
  ]);
  const relatives = (title, classes) =>
    classes.length > 0 &&
    h(
      "p.relatives",
      h("span.muted", title),
      classes.map(({ id, name }) => h("a", { href: link("class", { id }) }, name)),
    );
  const otherNames = [...new Set(Object.values(class_.names))].filter((name) => name !== class_.name);
  return [
    heading(
      class_.name,
      h(
        "p.muted",
        h("code", id),
        otherNames.map((name) => ` · ${name}`),
      ),
      class_.description && h("p", class_.description),
      relatives("Broader", class_.parents),
      relatives("Narrower", class_.children),
    ),
    state.progress && languageFilter("class", { id, language }),
    h(documents ? ".columns" : "", documents, meaningCard(class_.meaning)),
  ];
}

export async function unlabelled({ language }) {
  return [
    heading("Without a label", h("p.muted", "No class passed the cutoff for these documents.")),
    languageFilter("unlabelled", { language }),
    await documentList(undefined, language),
  ];
}

const PAGE = 20;
const MOST_HITS = 1000;

export async function search({ topic = "" }, all) {
  const sense = all.getAll("sense");
  const box = h("input", {
    type: "search",
    value: topic,
    maxLength: 500,
    placeholder: "A topic, in any language",
    "aria-label": "Topic",
  });
  function submit(event) {
    event.preventDefault();
    location.hash = link("search", { topic: box.value.trim() });
  }
  const top = [
    heading(
      "Search by topic",
      h("p.muted", "Finds documents of every language, even those that use other words."),
    ),
    h("form.search", { onsubmit: submit }, box, h("button.primary", "Search")),
  ];
  if (!topic) {
    box.classList.add("focus");
    return top;
  }
  const list = h("");
  async function show(limit) {
    const { meaning, hits } = await get("search", { topic, sense, limit });
    const more = hits.length === limit && limit < MOST_HITS;
    fill(
      list,
      hits.length ? h(".rows", hits.map(hitRow)) : empty("No document matches. Try other words or senses."),
      more && h("button.more", { onclick: () => show(limit + PAGE) }, "Show more"),
    );
    return meaning;
  }
  try {
    const meaning = await show(PAGE);
    const choose = (ids) => (location.hash = link("search", { topic, sense: ids }));
    return [top, h(".columns", h("section.card", h("h2", "Documents"), list), meaningCard(meaning, choose))];
  } catch (error) {
    return [top, h(".card", empty(error.message))];
  }
}
