// The tree of label paths, and the plot of what other thresholds would keep of it.

const RARE = 3; // dropped paths to show under each kept one
let paths;

function pathsIn(rows) {
  const byPath = new Map();
  return rows.map(([path, support, ratio, elements, mostSupport, mostRatio, built]) => {
    const steps = path.split("/");
    const node = { name: steps.pop(), depth: steps.length, support, ratio, elements, built, children: [] };
    Object.assign(node, { mostSupport, mostRatio, allowed: mostSupport !== null });
    byPath.get(steps.join("/"))?.children.push(node);
    byPath.set(path, node);
    return node;
  });
}

const elementsOf = (nodes) => [...nodes].reduce((sum, node) => sum + node.elements, 0);

// The build has worked out up to which thresholds it keeps each path.
const frequent = (support, ratio) =>
  new Set(paths.filter((node) => node.allowed && node.mostSupport >= support && node.mostRatio >= ratio));

function* pathRows(node, kept) {
  const row = make("div", kept.has(node) ? "row" : "row dropped", chip(node.name));
  row.append(make("span", "val"), bar(node.support, node.name), make("b", "", percent(node.support)));
  row.style.setProperty("--depth", node.depth);
  row.title = node.allowed ? `${percent(node.ratio)} of the pages with its parent` : "against a constraint";
  yield row;
  if (!kept.has(node)) return;
  const dropped = node.children.filter((child) => !kept.has(child));
  const shown = dropped.sort((a, b) => b.support - a.support).slice(0, RARE);
  for (const child of node.children) {
    if (kept.has(child) || shown.includes(child)) yield* pathRows(child, kept);
  }
}

function draw(tag, attributes, text = "") {
  const shape = document.createElementNS($("plot").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  $("plot").appendChild(shape).textContent = text;
}

function plot(support, ratio) {
  const x = (share) => 48 + 462 * share;
  const y = (share) => 228 - 196 * share;
  const sweep = Array.from({ length: 101 }, (_, step) => frequent(step / 100, ratio));
  const most = 4 * Math.ceil(sweep[0].size / 4);
  const elements = elementsOf(paths);
  $("plot").replaceChildren();
  for (const tick of [0, 0.25, 0.5, 0.75, 1]) {
    draw("path", { class: "grid", d: `M${x(0)} ${y(tick)}H${x(1)}` });
    draw("text", { x: x(tick), y: 246 }, tick);
    draw("text", { class: "paths", x: 26, y: y(tick) + 4 }, most * tick);
    draw("text", { class: "elements", x: 536, y: y(tick) + 4 }, percent(tick));
  }
  draw("text", { x: x(0.5), y: 264 }, "support threshold");
  draw("text", { class: "paths", x: 50, y: 14 }, "paths kept");
  draw("text", { class: "elements", x: 506, y: 14 }, "elements kept");
  const series = { paths: (kept) => kept.size / most, elements: (kept) => elementsOf(kept) / elements };
  for (const [name, measure] of Object.entries(series)) {
    const steps = sweep.map((kept, step) => `H${x(step / 100)}V${y(measure(kept))}`);
    draw("path", { class: name, d: `M${x(0)} ${y(measure(sweep[0]))}${steps.join("")}` });
  }
  draw("path", { class: "cursor", d: `M${x(support)} ${y(0)}V${y(1)}` });
}

views.schema = {
  fill() {
    paths = pathsIn(data.paths);
    $("dtd").textContent = data.dtd;
  },
  show(given) {
    // A schema that was given with --schema has no thresholds.
    const built = data.thresholds ?? [0, 0];
    const share = (text, otherwise) => (text >= 0 && text <= 1 ? +text : otherwise);
    const [support, ratio] = [share(given.support, built[0]), share(given.ratio, built[1])];
    const asBuilt = data.thresholds ? support === built[0] && ratio === built[1] : !given.support && !given.ratio;
    const kept = asBuilt ? new Set(paths.filter((node) => node.built)) : frequent(support, ratio);
    [$("support").value, $("ratio").value] = [support, ratio];
    $("paths").replaceChildren(...pathRows(paths[0], kept));
    plot(support, ratio);
    refill($("outcome"), [
      make("code", "", asBuilt && !data.thresholds ? "--schema" : `--support ${support} --ratio ${ratio}`),
      `${asBuilt ? ", as built, keeps" : " would keep"} ${number(kept.size)} of ${number(paths.length)} `,
      `paths, which hold ${percent(elementsOf(kept) / elementsOf(paths))} of the elements. `,
      asBuilt ? "" : linkTo({ support: "", ratio: "" }, "Show as built"),
      (!asBuilt && data.thresholds && source.applying?.(support, ratio)) || "",
    ]);
  },
};

for (const name of ["support", "ratio"]) {
  $(name).oninput = () => go({ [name]: +(+$(name).value).toFixed(2) }, name in address());
}

