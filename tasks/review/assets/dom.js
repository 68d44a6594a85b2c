// What the report's scripts share. Page text enters the document only as text nodes.
"use strict";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const percent = (share) => `${Math.round(100 * share)}%`;
const number = (count) => count.toLocaleString("en");

// Steps of the golden angle give neighbouring concepts distant hues.
const concepts = new Map(
  data.concepts.map(([name, kind, pages, elements], index) => [
    name,
    { name, kind, pages, elements, index, hue: (255 + 137.5 * index) % 360 },
  ]),
);

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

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

