// Many pages hide their content until a script has run, and none runs here. So whatever keeps the
// text that was extracted from being seen is overridden.

const LEADING = 8; // pixels between two lines, for a tag's name to stand in
const CLIPPED = 24; // pixels that a box may cut off without losing a line

const force = (element, styles) => Object.entries(styles).forEach(([name, value]) => element.style.setProperty(name, value, "important"));

// The texts of the page's content, and any that holds a field, hidden or not.
function contentTexts() {
  let start = 0;
  const lines = opened.lines.flatMap(([text, kind]) => {
    const [from, to] = [start, start + Array.from(text).length];
    start = to + 1;
    return kind === "apart" ? [] : textsBetween(from, to);
  });
  const fields = opened.elements.filter((element) => element.depth && kindOf(element) === "field");
  return [...lines, ...fields.flatMap(({ from, to }) => textsBetween(from, to))];
}

function uncover() {
  const holders = new Set(contentTexts().map(({ node }) => node.parentElement));
  const [fresh, isFirst] = [[], !stage.uncovered.size];
  for (const holder of holders) {
    const chain = [];
    for (let element = holder; element && !stage.uncovered.has(element); element = element.parentElement) {
      stage.uncovered.add(element);
      chain.unshift(element);
    }
    fresh.push(...chain);
  }
  restyle(fresh, shownStyle);
  if (isFirst) restyle([...stage.page.querySelectorAll("body *")], unpinnedStyle);
  restyle(fresh.filter((element) => holders.has(element)), spacedStyle);
  restyle(fresh, unclippedStyle);
  restyle(curtains(), () => ({ display: "none" }));
}

// All styles are read before any is set, which spares a layout for each element.
function restyle(elements, styleOf) {
  const styles = elements.map((element) => styleOf(stage.page.defaultView.getComputedStyle(element), element));
  styles.forEach((style, index) => style && force(elements[index], style));
}

const shownStyle = ({ display, visibility, opacity, position }, { hidden }) => ({
  ...(display === "none" && { display: hidden ? "block" : "revert" }),
  ...(visibility !== "visible" && { visibility: "visible" }),
  ...(opacity < 0.1 && { opacity: 1, transform: "none" }),
  // What was hidden may be meant to lie over the page, as a dialogue does.
  ...((display === "none" || opacity < 0.1) && /fixed|absolute/.test(position) && { position: "static", transform: "none" }),
});

// A banner or a menu that is pinned to the window would cover the content, and cannot be closed.
function unpinnedStyle({ position }, element) {
  if (position === "fixed" && !stage.uncovered.has(element) && !element.textContent.trim()) return { display: "none" };
  const holder = position === "absolute" && element.offsetParent;
  const isPinned = /fixed|sticky/.test(position) || (holder && stage.page.defaultView.getComputedStyle(holder).position === "fixed");
  return isPinned && { position: "static", height: "auto", transform: "none" };
}

function spacedStyle({ fontSize, lineHeight }) {
  const least = 1.15 * parseFloat(fontSize) + LEADING;
  return !(parseFloat(lineHeight) >= least) && { "line-height": `${least}px` };
}

function unclippedStyle({ overflowY }, { scrollHeight, clientHeight }) {
  const cuts = /hidden|clip/.test(overflowY) && scrollHeight > clientHeight + (clientHeight && CLIPPED);
  return cuts && { height: "auto", "max-height": "none", "-webkit-line-clamp": "unset" };
}

// A loading screen: it lies over the whole window, and holds no content.
function curtains() {
  const view = stage.page.defaultView;
  return stage.page.elementsFromPoint(view.innerWidth / 2, view.innerHeight / 2).filter((element) => {
    const { width, height } = element.getBoundingClientRect();
    const fills = width * height > 0.8 * view.innerWidth * view.innerHeight;
    return fills && view.getComputedStyle(element).position === "absolute" && !stage.uncovered.has(element);
  });
}

