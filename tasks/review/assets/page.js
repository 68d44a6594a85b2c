// One page: its text by concept, beside its tree. sheet.py describes the data.

let awaited; // the script element of the sheet that was asked for last

function openPage({ name, index }) {
  $("name").textContent = name;
  awaited?.remove();
  const embedded = $(`sheet-${index}`);
  if (embedded) return showSheet(JSON.parse(embedded.textContent));
  awaited = make("script", "");
  awaited.src = `report/${name.split("/").map(encodeURIComponent).join("/")}.js`;
  awaited.onerror = () => {
    $("text").replaceChildren("This page is in the folder report/. Keep that beside report.html.");
    $("tree").replaceChildren();
  };
  document.head.append(awaited);
}

function receive(sheet) {
  if (document.currentScript === awaited) showSheet(sheet);
}

function showSheet(sheet) {
  // Offsets count code points, as Python does.
  const letters = Array.from(sheet.lines.map(([text]) => text).join(" "));
  const above = [];
  const elements = sheet.elements.map(([depth, tag, start, end, why, val]) => {
    val ??= letters.slice(start, end).join("");
    above[depth] = { depth, tag, start, end, why, val, marks: [] };
    const inner = above.slice(2, depth + 1).findLast((e) => concepts.get(e.tag)?.kind === "section");
    return Object.assign(above[depth], { section: inner ?? above[1] });
  });
  const owners = new Array(letters.length);
  for (const element of elements) if (element.val) owners.fill(element, element.start, element.end);
  $("tree").replaceChildren(treeOf(elements));
  $("text").replaceChildren(textOf(sheet.lines, letters, owners));
  $("text").scrollTop = $("tree").scrollTop = 0;
}

function treeOf(elements) {
  const tree = make("div", "");
  for (const element of elements) {
    const { tag, val, why } = element;
    const row = make("div", `row ${concepts.has(tag) ? "" : "quiet"}`, chip(tag));
    row.append(make("span", "val", val), make("span", "why", why));
    row.style.setProperty("--depth", element.depth);
    row.title = val;
    element.row = tree.appendChild(row);
    link(row, element, () => element.marks[0]);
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
      line.append(markOf(letters.slice(from, to).join(""), owners[from]));
      from = to;
    }
    start = end + 1;
  }
  return text;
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

