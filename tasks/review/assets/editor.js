// Correcting the page on show: select text or pick an element, then press a key.

const SPARE_KEYS = "123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const OWN_KEYS = [
  [".", "entry", "a record"],
  ["-", "other", "not content"],
];

let selected; // offsets of the text that is selected, or of the place of the last click
let picked; // the element that a key acts on if no text is selected
let keys = new Map();

function kindOf({ tag, val, from, to, start, end }) {
  if (tag === "entry" || tag === "section") return tag;
  if (!concepts.has(tag)) return "";
  return concepts.get(tag).kind ?? (val && from === start && to === end ? "field" : "section");
}

// Each concept takes the first letter of its name that is still free.
function fillPalette() {
  keys = new Map(OWN_KEYS.map(([key, name]) => [key, name]));
  const choice = (key, name, label = chip(name)) =>
    button(() => nameAs(name), make("kbd", "", key ?? " "), label);
  const buttons = [...concepts.values()].map(({ name, kind }) => {
    const initial = name[0].toUpperCase();
    const wanted = [name[0].toLowerCase(), initial, ...name.toLowerCase(), ...SPARE_KEYS];
    const key = wanted.find((key) => SPARE_KEYS.includes(key) && !keys.has(key));
    if (key) keys.set(key, name);
    return [kind, choice(key, name)];
  });
  const group = (title, members) => (members.length ? [make("h3", "", title), ...members] : []);
  const of = (isField) => buttons.filter(([kind]) => (kind === "field") === isField).map(([, b]) => b);
  const own = OWN_KEYS.map((key) => choice(...key));
  $("palette").replaceChildren(...group("Sections", of(false)), ...group("Fields", of(true)), ...group("Lines", own));
}

function selectionIn(page) {
  const selection = page.getSelection();
  if (!selection.rangeCount) return;
  const range = selection.getRangeAt(0);
  const walker = page.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  const found = [];
  for (let node = walker.currentNode; node; node = walker.nextNode()) {
    if (!offsets.has(node) || !range.intersectsNode(node)) continue;
    const all = offsets.get(node)();
    const start = all[node === range.startContainer ? range.startOffset : 0];
    const end = all.at(node === range.endContainer ? range.endOffset : -1);
    if (start < end || range.collapsed) found.push({ start, end });
  }
  return found.length ? { start: found[0].start, end: found.at(-1).end } : undefined;
}

function follow(page) {
  selected = opened?.elements && selectionIn(page);
  if (selected?.start === selected?.end && selected) {
    // A click at the end of a line means that line.
    const at = opened.letters[selected.start]?.trim() ? selected.start : selected.start - 1;
    selected = { start: at, end: at };
    picked = opened.elements.findLast((e) => e.depth && kindOf(e) && e.from <= at && at < e.to);
  } else picked = undefined;
  showPicked();
}

function pick(element) {
  picked = element.path.findLast(kindOf);
  const within = picked && selected && picked.from <= selected.start && selected.start < picked.to;
  selected = within ? { start: selected.start, end: selected.start } : undefined;
  showPicked();
}

const hasText = () => selected && selected.start < selected.end;

function showPicked() {
  const action = (label, key, act) => button(act, make("kbd", "", key), label);
  let parts = [make("p", "quiet", "Select text and press a key to name it. A heading brings its section. Click a tag to change it.")];
  if (hasText()) {
    const text = opened.letters.slice(selected.start, Math.min(selected.end, selected.start + 200));
    parts = [make("p", "quote", text.join("")), action("Clear its fields", "Del", remove)];
  } else if (picked) {
    const crumbs = picked.path.filter(kindOf).map((element) => button(() => pick(element), chip(element.tag)));
    const reason = [picked.why, picked.confidence].filter(Boolean).join(", ");
    parts = [make("p", "crumbs", ...crumbs), make("p", "quote", reason), action("Remove", "Del", remove)];
    parts.push(action("Split", "/", () => reshape("split")), action("Join", "+", () => reshape("join")));
  }
  $("picked").replaceChildren(...parts);
  drawTags();
}

// A value that the page states only for machines has no place in the text, so it is shown above it.
const isStated = ({ depth, val, from, to }) => depth === 1 && val !== "" && from === to;

function showStated() {
  const stated = opened.elements?.filter(isStated) ?? [];
  $("stated").hidden = !stated.length;
  refill($("stated"), ["From the markup:", ...stated.map((element) => button(() => pick(element), chip(element.tag), ` ${element.val}`))]);
}

const target = (element) => ({ tag: element.tag, start: element.from, stated: isStated(element) });

function nameAs(concept) {
  if (hasText()) save({ action: "name", ...selected, concept });
  else if (picked) save({ action: "rename", ...target(picked), concept });
  else notify("Select some text first, or click a tag.");
}

function remove() {
  if (hasText()) save({ action: "clear", ...selected });
  else if (picked) save({ action: "remove", ...target(picked) });
}

// With a field picked, this means the record or the section that it stands in.
function reshape(action) {
  const block = picked?.path.findLast((element) => ["section", "entry"].includes(kindOf(element)));
  if (!block) return notify("Click in a section or a record first.");
  save({ action, ...target(block), ...(action === "split" && selected && { start: selected.start }) });
}

// After the page has been read again, the same element is picked, if it still has it.
function repick() {
  picked = picked && opened.elements?.find(({ depth, tag, from }) => depth && tag === picked.tag && from === picked.from);
  showPicked();
}

function unpick() {
  for (const page of [document, stage?.page]) page?.getSelection()?.removeAllRanges();
  selected = picked = undefined;
  showPicked();
}

const COMMANDS = {
  Delete: remove,
  Backspace: remove,
  "/": () => reshape("split"),
  "+": () => reshape("join"),
  0: () => toggleTopic(),
  Escape: unpick,
  Enter: () => confirmPage(),
};
const IN_LIST = "Enter saves a page as right once you have clicked into it. Or use “Right, next”.";

// Ctrl-Z undoes, and Ctrl-Shift-Z or Ctrl-Y redoes.
function shortcut({ key, shiftKey, altKey }) {
  const letter = key.toLowerCase();
  return !altKey && "zy".includes(letter) && (() => revert(shiftKey || letter === "y"));
}

function command({ key, target }) {
  const ours = target.ownerDocument === document;
  if (currentView() !== "pages") return;
  if (ours && key === "Enter" && target.closest("#list")) return () => notify(IN_LIST);
  if (ours && key === "Enter" && target.matches("a, button, summary")) return;
  return Object.hasOwn(COMMANDS, key) ? COMMANDS[key] : keys.has(key) && (() => nameAs(keys.get(key)));
}

function press(event) {
  if (event.target.ownerDocument === document && event.target.matches("input:not([type=range]), select")) return;
  const act = event.ctrlKey || event.metaKey || event.altKey ? shortcut(event) : command(event);
  if (!act) return;
  event.preventDefault();
  if (!event.repeat) act();
}

function listen(page) {
  page.addEventListener("keydown", press);
  // A click within a selection ends it only after the button is up.
  (page === document ? $("text") : page).addEventListener("mouseup", () => setTimeout(follow, 0, page));
  page.addEventListener("selectionchange", () => {
    const text = opened?.elements && selectionIn(page);
    if (text && text.start < text.end) [selected, picked] = [text, undefined];
  });
}

listen(document);
// Buttons leave the selection and the focus where they are.
document.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

