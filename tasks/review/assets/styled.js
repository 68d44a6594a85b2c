// The page as its author styled it, in a frame that runs no script and loads nothing.
// styled.py describes the data.

const SPACES = { svg: "http://www.w3.org/2000/svg", math: "http://www.w3.org/1998/Math/MathML" };
const XHTML = "http://www.w3.org/1999/xhtml";
const LOOKAHEAD = 4; // letters that our text may have and the node not, such as the ^ of 10^4

// The page must be scrollable and its text selectable, whatever its style says.
const OVERRIDES = `
  html { overflow: auto !important; height: auto !important; padding: 12px 8px 40px 14px !important; }
  body { overflow: visible !important; height: auto !important; }
  * { user-select: text !important; -webkit-user-select: text !important; cursor: auto !important;
    animation: none !important; transition: none !important;
    content-visibility: visible !important; scroll-behavior: auto !important; }
  img:not([src]) { max-height: 48px !important; opacity: 0.4; }
  svg:not([height]) { max-height: 48px; }`;
// A browser's own look of a link, which every rule of the page overrides.
const LINKS = "@layer { [data-unrender-link] { color: LinkText; text-decoration: underline; } }";

let stage; // the frame on show: its page's name, its document, its overlay and its placed texts

async function showStyled({ quirks, root }, name, letters) {
  const frame = Object.assign(make("iframe", ""), { title: "The page", src: served("frame", { quirks }) });
  frame.sandbox = "allow-same-origin allow-scripts"; // server.py forbids the page's own scripts
  $("styled").replaceChildren(frame);
  await new Promise((resolve) => (frame.onload = resolve));
  if (!frame.isConnected) return;
  const page = frame.contentDocument;
  const texts = [];
  page.documentElement.replaceWith(nodeOf(root, XHTML, page, texts, letters));
  page.documentElement.prepend(nodeOf(["style", {}, [LINKS]], XHTML, page));
  page.documentElement.append(nodeOf(["style", {}, [OVERRIDES]], XHTML, page));
  const host = page.documentElement.appendChild(page.createElement("unrender-tags"));
  texts.sort((a, b) => a.start - b.start);
  stage = { name, page, texts, uncovered: new Set(), overlay: host.attachShadow({ mode: "open" }) };
  page.addEventListener("click", (event) => event.preventDefault(), true);
  page.addEventListener("scroll", ({ target }) => target !== page && drawTags(), true);
  frame.contentWindow.onresize = drawTags;
  dropDoubles(page);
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

function scrollStyledTo({ from, to }) {
  const [box] = stage?.name === opened.name ? rectanglesOf(from, to) : [];
  const view = stage?.page.defaultView;
  if (box && (box.top < 0 || box.bottom > view.innerHeight)) view.scrollBy(0, box.top - view.innerHeight / 3);
}

