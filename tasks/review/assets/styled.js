// The page as its author styled it, in a frame that runs no script and loads nothing, with our
// tags drawn over it. styled.py describes the data.

const SPACES = { svg: "http://www.w3.org/2000/svg", math: "http://www.w3.org/1998/Math/MathML" };
const XHTML = "http://www.w3.org/1999/xhtml";
const LABEL = 100; // pixels that a section's name needs to stand beside it
const LOOKAHEAD = 4; // letters that our text may have and the node not, such as the ^ of 10^4

// The page must be scrollable and its text selectable, whatever its style says.
const OVERRIDES = `
  html { overflow: auto !important; height: auto !important; padding: 12px 8px 40px 14px !important; }
  body { overflow: visible !important; height: auto !important; }
  * { user-select: text !important; animation: none !important; transition: none !important;
    content-visibility: visible !important; scroll-behavior: auto !important; }
  img:not([src]) { max-height: 48px !important; opacity: 0.4; }`;
const OVERLAY = `
  :host { all: initial !important; position: absolute !important; top: 0 !important; left: 0 !important;
    z-index: 2147483647 !important; pointer-events: none !important; }
  div { position: absolute; box-sizing: border-box; border-radius: 3px; --tone: #7b8494; }
  .tinted { --tone: oklch(56% 0.16 var(--hue)); }
  .field { background: color-mix(in srgb, var(--tone) 20%, transparent); border-bottom: 2px solid var(--tone); }
  .section { border: 1px solid var(--tone); border-left-width: 4px;
    background: color-mix(in srgb, var(--tone) 4%, transparent); }
  .entry { border: 1px dashed #7b8494aa; }
  .apart { background: #8888882a; }
  .picked { outline: 2px solid #2d5bd0; outline-offset: 1px; }
  b { position: absolute; padding: 0 4px; border-radius: 3px; background: var(--tone); color: #fff;
    font: 11px/15px sans-serif; white-space: nowrap; user-select: none; }
  .section b { top: -8px; right: -1px; pointer-events: auto; cursor: pointer; }
  .section.narrow b { top: -1px; right: auto; left: 100%; }
  .field b { bottom: calc(100% - 3px); padding: 0 2px; font: 8px/9px sans-serif; }`;

let stage; // the frame on show: its page's name, its document, its overlay and its placed texts

async function showStyled({ quirks, root }, name, letters) {
  const frame = Object.assign(make("iframe", ""), { title: "The page", src: served("frame", { quirks }) });
  frame.sandbox = "allow-same-origin";
  $("styled").replaceChildren(frame);
  await new Promise((resolve) => (frame.onload = resolve));
  const page = frame.contentDocument;
  const texts = [];
  page.documentElement.replaceWith(nodeOf(root, XHTML, page, texts, letters));
  page.documentElement.append(nodeOf(["style", {}, [OVERRIDES]], XHTML, page));
  const host = page.documentElement.appendChild(page.createElement("unrender-tags"));
  texts.sort((a, b) => a.start - b.start);
  stage = { name, page, texts, overlay: host.attachShadow({ mode: "open" }) };
  page.addEventListener("click", (event) => event.preventDefault(), true);
  page.addEventListener("scroll", ({ target }) => target !== page && drawTags(), true);
  frame.contentWindow.onresize = drawTags;
  listen(page);
}

function nodeOf(item, space, page, texts, letters) {
  if (typeof item === "string") return page.createTextNode(item);
  if (typeof item[1] === "number") {
    const [text, start, end] = item;
    const node = page.createTextNode(text);
    let known;
    offsets.set(node, () => (known ??= offsetsIn(text, letters, start, end)));
    texts.push({ node, start, end });
    return node;
  }
  const [tag, attributes, children] = item;
  space = Object.hasOwn(SPACES, tag) ? SPACES[tag] : space;
  const element = page.createElementNS(space, /^[a-z][\w-]*$/i.test(tag) ? tag : "span");
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(nodeOf(child, space, page, texts, letters));
  return element;
}

// Walks a node's text and ours side by side. They differ in spaces and in a few signs.
function offsetsIn(text, letters, start, end) {
  const found = [];
  let at = start;
  for (const letter of text) {
    const ahead = letter.trim() ? letters.slice(at, Math.min(end, at + LOOKAHEAD)).indexOf(letter) : -1;
    found.push(...Array(letter.length).fill(at + Math.max(ahead, 0)));
    at += ahead + 1;
  }
  return [...found, Math.min(at, end)];
}

function textsBetween(from, to) {
  let [low, high] = [0, stage.texts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = stage.texts[middle].end <= from ? [middle + 1, high] : [low, middle];
  }
  while (stage.texts[high]?.start < to) high++;
  return stage.texts.slice(low, high);
}

function rectanglesOf(from, to) {
  const range = stage.page.createRange();
  return textsBetween(from, to).flatMap(({ node, start, end }) => {
    range.selectNodeContents(node);
    if (start <= from) range.setStart(node, Math.max(0, offsets.get(node)().findLastIndex((at) => at <= from)));
    if (end >= to) range.setEnd(node, offsets.get(node)().findLastIndex((at, i) => at < to && i < node.length) + 1);
    return [...range.getClientRects()].filter((box) => box.width > 1 && box.right > 0);
  });
}

function around(boxes, margin) {
  const most = (side, pick) => boxes.reduce((best, box) => pick(best, box[side]), boxes[0][side]);
  const [left, top] = [most("left", Math.min) - 2 * margin, most("top", Math.min) - margin];
  const [right, bottom] = [most("right", Math.max) + 2 * margin, most("bottom", Math.max) + margin];
  return new DOMRect(left, top, right - left, bottom - top);
}

function shapesOf(element, origin) {
  const kind = element.path[0].tag === "other" && element.depth > 1 ? "apart" : kindOf(element);
  let boxes = kind ? rectanglesOf(element.from, element.to) : [];
  if (boxes.length && (kind === "section" || kind === "entry")) boxes = [around(boxes, kind === "entry" ? 1 : 4)];
  return boxes.map(({ left, top, width, height }, index) => {
    const shape = tinted(make("div", `${kind} ${element === picked ? "picked" : ""}`), element.tag);
    shape.classList.toggle("narrow", left + width + LABEL < stage.page.defaultView.innerWidth);
    shape.style.cssText += `left: ${left - origin.left}px; top: ${top - origin.top}px;
      width: ${width}px; height: ${height}px`;
    if (!index && (kind === "section" || kind === "field")) {
      shape.appendChild(make("b", "", element.tag)).onmouseup = (event) => {
        event.stopPropagation();
        pick(element);
      };
    }
    return shape;
  });
}

function drawTags() {
  if (!opened?.elements || stage?.name !== opened.name) return;
  const origin = stage.overlay.host.getBoundingClientRect();
  const shapes = new DocumentFragment();
  for (const element of opened.elements.slice(1)) shapes.append(...shapesOf(element, origin));
  stage.overlay.replaceChildren(make("style", "", OVERLAY), shapes);
}

function scrollStyledTo({ from, to }) {
  const [box] = stage?.name === opened.name ? rectanglesOf(from, to) : [];
  const view = stage?.page.defaultView;
  if (box && (box.top < 0 || box.bottom > view.innerHeight)) view.scrollBy(0, box.top - view.innerHeight / 3);
}

