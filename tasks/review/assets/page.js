// One page: its text by concept, beside its tree. sheet.py describes the data.

let opened; // the page on show: its name, and once they are loaded its letters and elements
const offsets = new WeakMap(); // for a text node, the offset in the page's text of each position

async function openPage(name, at) {
  if (opened?.name !== name) {
    const asked = (opened = { name });
    $("name").textContent = $("name").title = name;
    try {
      const sheet = await source.sheet(pageNamed(name));
      if (opened !== asked) return;
      showSheet(sheet);
      $("text").scrollTop = $("tree").scrollTop = 0;
    } catch (error) {
      if (opened === asked) showAbsence(error.message);
    }
  }
  if (opened?.name === name && opened.elements && opened.at !== (opened.at = at) && at) reveal(at);
}

function pageNamed(name) {
  const [, cause] = data.refused.find(([file]) => file === name) ?? [];
  if (pagesByName.has(name)) return pagesByName.get(name);
  throw new Error(cause ? `This page was refused: ${cause}` : `No page is named “${name}”.`);
}

function showRemarks() {
  const [page, misfits] = [pagesByName.get(opened.name), data.corrected.get(opened.name)];
  const remarks = [
    page && isOffTopic(page) && "This page is off topic, so a build leaves it out of the schema.",
    misfits === undefined && data.labelled.includes(opened.name) && "This page is model-labelled.",
    page?.gap && opened.letters?.length && `This page is incomplete: ${page.gap}.`,
    misfits && `Its correction does not fit in full: ${misfits}.`,
  ].filter(Boolean);
  Object.assign($("remarks"), { textContent: remarks.join(" "), hidden: !remarks.length });
}

function showAbsence(message) {
  $("text").replaceChildren(make("p", "quiet", message));
  $("tree").replaceChildren();
  source.shown?.();
}

// `at` is as in "date 2": the third date of the page.
function reveal(at) {
  const [tag, index] = at.split(" ");
  const element = opened.elements.filter((element) => element.depth && element.tag === tag)[index];
  for (const node of document.querySelectorAll(".lit")) node.classList.remove("lit");
  for (const node of element ? [element.row, ...element.marks] : []) {
    node.classList.add("lit");
    node.scrollIntoView({ block: "center" });
  }
  if (element) source.revealed?.(element);
}

function showSheet(sheet) {
  // Offsets count code points, as Python does.
  const letters = Array.from(sheet.lines.map(([text]) => text).join(" "));
  const elements = elementsIn(sheet, letters);
  const owners = new Array(letters.length);
  for (const element of elements) if (element.val) owners.fill(element, element.start, element.end);
  Object.assign(opened, { letters, elements, owners, lines: sheet.lines });
  showRemarks();
  const { gap } = pagesByName.get(opened.name);
  if (!letters.length) return showAbsence(`This page has ${gap?.startsWith("no text") ? gap : "no text"}.`);
  $("tree").replaceChildren(treeOf(elements));
  $("text").replaceChildren(textOf(sheet.lines, letters, owners));
  source.shown?.();
}

// An element's own text runs from `start` to `end`, and with all below it from `from` to `to`.
function elementsIn(sheet, letters) {
  const above = [];
  return sheet.elements.map(([depth, tag, start, end, why, val, confidence]) => {
    val ??= letters.slice(start, end).join("");
    const element = { depth, tag, start, end, why, val, confidence, marks: [], from: start, to: end };
    above.splice(depth, Infinity, element);
    element.path = above.slice(1);
    for (const outer of element.path) outer.to = Math.max(outer.to, end);
    const inner = above.slice(2).findLast((outer) => concepts.get(outer.tag)?.kind === "section");
    return Object.assign(element, { section: inner ?? above[1] });
  });
}

function treeOf(elements) {
  const tree = make("div", "");
  for (const element of elements) {
    const { tag, val, why, confidence } = element;
    const row = make("div", `row ${concepts.has(tag) ? "" : "quiet"}`, chip(tag));
    row.append(make("span", "val", val), make("span", "why", why), make("small", "", confidence));
    row.style.setProperty("--depth", element.depth);
    row.title = [val, why].filter(Boolean).join("\n");
    element.row = tree.appendChild(row);
    link(row, element, () => element.marks[0]);
    row.addEventListener("click", () => source.revealed?.(element));
  }
  return tree;
}

function textOf(lines, letters, owners) {
  const text = make("div", "");
  let start = 0;
  let block, section;
  for (const [content, kind] of lines) {
    const end = start + Array.from(content).length;
    const within = owners.slice(start, end).find(Boolean)?.section;
    const named = concepts.has(within?.tag) && concepts.get(within.tag).kind !== "field";
    if (!block || section !== (named && within)) {
      section = named && within;
      block = text.appendChild(tinted(make("div", "block"), section.tag));
    }
    const line = block.appendChild(make("p", kind));
    for (let from = start, to = start + 1; to <= end; to++) {
      if (to < end && owners[to] === owners[from]) continue;
      line.append(markOf(textNode(letters.slice(from, to), from), owners[from]));
      from = to;
    }
    start = end + 1;
  }
  return text;
}

function textNode(letters, start) {
  const node = new Text(letters.join(""));
  const each = (letter, index) => Array(letter.length).fill(start + index);
  offsets.set(node, () => [...letters.flatMap(each), start + letters.length]);
  return node;
}

function markOf(text, element) {
  if (!element) return text;
  const mark = tinted(make(concepts.has(element.tag) ? "mark" : "span", "", text), element.tag);
  if (element.why) mark.title = `${element.tag}: ${element.why}`;
  element.marks.push(mark);
  link(mark, element, () => element.row);
  return mark;
}

// Pointing at text or at a row lights both; a click brings the other into view.
function link(node, element, other) {
  const light = (on) => [element.row, ...element.marks].forEach((n) => n.classList.toggle("lit", on));
  node.onmouseenter = () => light(true);
  node.onmouseleave = () => light(false);
  node.onclick = () => other()?.scrollIntoView({ block: "center", container: "nearest" });
}

