// The frame: which view is shown, the header, and the keyboard.

import { classView, overview, search, unlabelled } from "./browse.js";
import { counted, fill, h, number, sentence, toast } from "./dom.js";
import { empty, heading } from "./parts.js";
import { documentView, newText, queue } from "./review.js";
import { get, latestOnly, link, post, setProgress, state } from "./server.js";

const VIEWS = {
  "": overview,
  class: classView,
  unlabelled,
  document: documentView,
  search,
  review: queue,
  text: newText,
};
const POLL_MILLISECONDS = 400;

const main = document.getElementById("view");
const latest = latestOnly();

async function content(name, parameters) {
  try {
    state.project ??= await get("project");
    if (state.project.review) setProgress(await get("progress"));
    if (!Object.hasOwn(VIEWS, name)) throw new Error("there is no such page");
    return await VIEWS[name](Object.fromEntries(parameters), parameters);
  } catch (error) {
    return [heading("This cannot be shown"), h(".card", empty(sentence(error.message)))];
  }
}

async function show() {
  const [name, query] = location.hash.slice(2).split("?");
  main.setAttribute("aria-busy", true);
  fill(main, await latest(content(name, new URLSearchParams(query))));
  main.setAttribute("aria-busy", false);
  main.querySelector(".focus")?.focus();
  document.title = `${main.querySelector("h1, h2")?.textContent} · kbclassify`;
  const tabs = [
    ["", "Overview"],
    ...(state.project?.review
      ? [
          ["search", "Search"],
          ["review", "Review"],
        ]
      : []),
    ["text", "Try a text"],
  ];
  fill(
    document.getElementById("nav"),
    tabs.map(([view, title]) => h("a", { href: link(view), "aria-current": view === name }, title)),
  );
}

let isWaiting = false;

async function awaitClassifying() {
  isWaiting = true;
  try {
    while (state.progress.classifying.running) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      setProgress(await get("progress"));
    }
  } finally {
    isWaiting = false;
  }
  const { changed, error } = state.progress.classifying;
  if (error !== undefined) throw new Error(`classifying failed, and the earlier results remain: ${error}`);
  await show();
  toast(`Classified again: ${counted(changed, "document")} changed.`);
}

async function classifyAgain() {
  setProgress(await post("classify"));
  if (!isWaiting) await awaitClassifying();
}

function showActions() {
  const { pending, classifying } = state.progress;
  const title = `Learn from the decisions on ${counted(pending, "document")}`;
  fill(
    document.getElementById("actions"),
    h(
      "a.button",
      { href: "api/labels.csv", download: "labels.csv", title: "Download your labels, for --labelled" },
      "Export",
    ),
    h(
      pending ? "button.primary" : "button",
      { onclick: classifyAgain, disabled: Boolean(classifying.running) || !pending, title },
      classifying.running
        ? "Classifying…"
        : ["Classify again", pending > 0 && h("span.pending", number(pending))],
    ),
  );
  if (classifying.running && !isWaiting) awaitClassifying();
}

addEventListener("hashchange", () => show().then(() => scrollTo(0, 0)));
addEventListener("refresh", show);
addEventListener("progress", showActions);
addEventListener("unhandledrejection", (event) => toast(sentence(event.reason.message), true));

// A clicked link or button would keep the focus, and take the Enter that is meant for the document.
addEventListener("click", (event) => event.detail > 0 && event.target.closest("a, button")?.blur());

addEventListener("keydown", (event) => {
  const isTaken = event.target.closest(
    event.key === "Enter" ? "input, textarea, a, button, summary" : "input, textarea",
  );
  const action = main.querySelector(".reader")?.keys?.[event.key.toLowerCase()];
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action(); // a key held down must not decide on and on
});

show();
