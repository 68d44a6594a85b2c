// The tags that are drawn over the styled page: a shape for each element, and its name beside it.

const BAND = 50; // pixels. What is on the page is indexed by bands of this height.
const SLACK = 1.5; // pixels by which a name may overlap the box of a line, whose edge is blank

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
  b { position: absolute; box-sizing: border-box; padding: 0 2px; border-radius: 3px; color: #fff;
    background: var(--tone, #7b8494); font: 8px/9px sans-serif; white-space: nowrap;
    user-select: none; -webkit-user-select: none; }
  b.large { padding: 0 4px; font: 11px/15px sans-serif; pointer-events: auto; cursor: pointer; }`;

function around(boxes, margin) {
  const most = (side, pick) => boxes.reduce((best, box) => pick(best, box[side]), boxes[0][side]);
  const [left, top] = [most("left", Math.min) - 2 * margin, most("top", Math.min) - margin];
  const [right, bottom] = [most("right", Math.max) + 2 * margin, most("bottom", Math.max) + margin];
  return new DOMRect(left, top, right - left, bottom - top);
}

// The boxes that a name must not cover.
class Occupied {
  bands = new Map();

  *bandsOf({ top, bottom }) {
    for (let band = Math.floor(top / BAND); band * BAND <= bottom; band++) {
      if (!this.bands.has(band)) this.bands.set(band, []);
      yield this.bands.get(band);
    }
  }

  add(box) {
    for (const band of this.bandsOf(box)) band.push(box);
  }

  covers(box) {
    const overlaps = (other, low, high) => Math.min(box[high], other[high]) - Math.max(box[low], other[low]) > SLACK;
    const hits = (other) => overlaps(other, "top", "bottom") && overlaps(other, "left", "right");
    return [...this.bandsOf(box)].some((band) => band.some(hits));
  }
}

// Where the name of an element may stand, the best place first.
function placesFor({ kind, boxes }, { width, height }) {
  const [first, last] = [boxes[0], boxes.at(-1)];
  const above = first.top - height + SLACK;
  const beside = [[last.right + 2, last.top], [first.left - width - 2, first.top]];
  const corners =
    kind === "section"
      ? [beside[0], [first.right - width, first.top - height / 2], [first.right - width, above], [first.left, above]]
      : [[first.left, above], ...beside, [first.right - width, above]];
  return corners.map(([left, top]) => new DOMRect(left, top, width, height));
}

function drawingOf(element) {
  const kind = element.path[0].tag === "other" && element.depth > 1 ? "apart" : kindOf(element);
  let boxes = kind ? rectanglesOf(element.from, element.to) : [];
  if (boxes.length && (kind === "section" || kind === "entry")) boxes = [around(boxes, kind === "entry" ? 1 : 4)];
  return { element, kind, boxes };
}

function labelOf({ element, kind }) {
  const label = tinted(make("b", kind === "section" ? "large" : "", element.tag), element.tag);
  label.onmouseup = (event) => {
    event.stopPropagation();
    pick(element);
  };
  return label;
}

// All is measured before anything is moved, as each measurement after a move costs a layout.
function drawTags() {
  if (!opened?.elements || stage?.name !== opened.name || !$("styled").offsetParent) return;
  if (stage.elements !== (stage.elements = opened.elements)) uncover();
  const drawings = opened.elements.slice(1).map(drawingOf).filter(({ boxes }) => boxes.length);
  const named = drawings.filter(({ kind }) => kind === "section" || kind === "field");
  const labels = named.map(labelOf);
  stage.overlay.replaceChildren(make("style", "", OVERLAY), ...labels);
  const origin = stage.overlay.host.getBoundingClientRect();
  const put = (node, { left, top, width, height }) => {
    node.style.cssText += `left: ${left - origin.left}px; top: ${top - origin.top}px; width: ${width}px; height: ${height}px`;
    return node;
  };
  const spots = labelSpots(named, labels.map((label) => label.getBoundingClientRect()));
  labels.forEach((label, index) => (spots[index] ? put(label, spots[index]) : label.remove()));
  const shapes = new DocumentFragment();
  for (const { element, kind, boxes } of drawings) {
    for (const box of boxes) shapes.append(put(tinted(make("div", `${kind} ${element === picked ? "picked" : ""}`), element.tag), box));
  }
  stage.overlay.prepend(shapes);
}

// A name for which there is no room shows only while its element is picked.
function labelSpots(drawings, sizes) {
  const occupied = new Occupied();
  for (const box of rectanglesOf(0, Infinity)) occupied.add(box);
  const { scrollWidth } = stage.page.documentElement;
  const isFree = (box) => box.left >= -stage.page.defaultView.scrollX && box.right <= scrollWidth && !occupied.covers(box);
  return drawings.map((drawing, index) => {
    const spots = placesFor(drawing, sizes[index]);
    const spot = spots.find(isFree) ?? (drawing.element === picked && spots[0]);
    if (spot) occupied.add(spot);
    return spot;
  });
}

