// What the scripts share. Page text enters the document only as text nodes.
"use strict";

const $ = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

let data; // the figures of a build, as report.py describes them
let concepts, pages, pagesByName;
let source; // where sheets and columns come from: disk.js or live.js

// Each view has `fill`, for a new build's figures, and `show`, for a new address.
const views = {};

function load(figures) {
  data = figures;
  concepts = new Map();
  data.concepts.forEach(([name, kind, pages, elements], index) => {
    // Steps of the golden angle give neighbouring concepts distant hues.
    concepts.set(name, { name, kind, pages, elements, index, hue: (255 + 137.5 * index) % 360 });
  });
  const gaps = new Map(Object.entries(data.incomplete));
  pages = data.pages.map(([strength, name, index, placed, held, file]) => {
    return { strength, name, index, placed, held, file, gap: gaps.get(file) };
  });
  const offTopic = new Set(data.off_topic);
  const marks = new Map(Object.entries(data.marks ?? {}));
  for (const page of pages) Object.assign(page, { setAside: offTopic.has(page.file), mark: marks.get(page.file) });
  pagesByName = new Map(pages.map((page) => [page.name, page]));
  data.corrected = new Map(Object.entries(data.corrected));
  document.title = `${($("topic").textContent = data.topic)} · unrender`;
  showTotals();
  for (const view of Object.values(views)) view.fill?.();
  source.loaded?.();
  followAddress();
}

function showTotals() {
  const total = (figure, words) => make("li", "", make("b", "", figure), ` ${words}`);
  $("totals").replaceChildren(
    total(number(pages.length), pages.length === 1 ? "page" : "pages"),
    total(data.identified, "of tokens identified"),
    data.corrected.size ? total(number(data.corrected.size), "corrected") : "",
    pages.some(isOffTopic) ? total(number(pages.filter(isOffTopic).length), "off topic") : "",
  );
}

// The user's mark wins, then a correction, and then what the build found.
const isOffTopic = (page) => (page.mark === undefined ? page.setAside && !data.corrected.has(page.name) : !page.mark);
const holds = (page, name) => page.held[concepts.get(name)?.index] === "1";

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

const cell = (content, className = "") => make("td", className, ...[content].flat());
const button = (onclick, ...label) => Object.assign(make("button", "", ...label), { onclick });

function tinted(element, name) {
  if (concepts.has(name)) {
    element.classList.add("tinted");
    element.style.setProperty("--hue", concepts.get(name).hue);
  }
  return element;
}

const chip = (name) => tinted(make("span", "chip", name), name);

function bar(share, name) {
  const element = tinted(make("span", "bar"), name);
  element.style.setProperty("--share", percent(share));
  return element;
}

function notify(text, ...controls) {
  $("notice").replaceChildren(text, ...controls);
  Object.assign($("notice"), { hidden: !text && !controls.length, onclick: () => notify("") });
}

// The second of a double click or a double Enter would act on whatever the first has put there.
const DOUBLE = 350; // milliseconds
let lastEnter = -Infinity;

function dropDoubles(page) {
  const drop = (event) => (event.preventDefault(), event.stopPropagation());
  const onKey = (event) => {
    if (event.key !== "Enter" || event.target.matches("input, .repeats")) return;
    if (event.repeat || performance.now() - lastEnter < DOUBLE) drop(event);
  };
  page.addEventListener("keydown", onKey, true);
  page.addEventListener("keydown", ({ key }) => key === "Enter" && (lastEnter = performance.now()));
  page.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button:not(.repeats)") && drop(event), true);
}

dropDoubles(document);

