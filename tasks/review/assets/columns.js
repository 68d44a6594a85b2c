// One concept's values over the corpus, the least confident first, and the pages that lack it.

const ROWS = 200;

function valueRow(concept, [confidence, page, index, text]) {
  const sure = confidence === null ? "" : [bar(confidence, concept), confidence.toFixed(2)];
  return make("tr", "", cell(sure, "sure"), cell(text), cell(pageLink(page, `${concept} ${index}`)));
}

async function listValues(concept, wanted) {
  const asked = (views.columns.asked = {});
  const { rows, total } = await source.column(concept, 0, wanted);
  if (asked !== views.columns.asked) return;
  keepingPlace($("value-list"), concept, () => {
    refill($("values"), rows.map((row) => valueRow(concept, row)));
    $("more").hidden = rows.length >= total || rows.length < wanted;
  });
  $("value-count").textContent = `${number(rows.length)} of ${number(total)}, least confident first`;
  if (rows.length < Math.min(total, wanted)) $("value-count").append("; `unrender review` lists all");
  $("more").onclick = () => go({ rows: rows.length + ROWS }, true);
}

function listLacking(concept) {
  const lacking = pages.filter((page) => !holds(page, concept));
  const links = lacking.slice(0, ROWS).map(({ name }) => pageLink(name));
  const all = linkTo({ view: "", filter: `without ${concept}`, q: "", page: "" }, "All of them");
  $("lacking-count").textContent = number(lacking.length);
  keepingPlace($("lacking"), concept, () => refill($("lacking"), lacking.length > ROWS ? [...links, all] : links));
}

views.columns = {
  show({ concept, rows }) {
    const all = [...concepts.values()];
    const ordered = [...all.filter((c) => c.kind === "field"), ...all.filter((c) => c.kind !== "field")];
    if (!concepts.has(concept)) concept = ordered[0].name;
    const links = ordered.map(({ name, elements }) => {
      const anchor = linkTo({ concept: name, rows: "" }, chip(name), make("small", "", number(elements)));
      anchor.classList.toggle("current", name === concept);
      return anchor;
    });
    keepingPlace($("column-names"), "", () => refill($("column-names"), links));
    listLacking(concept);
    listValues(concept, parseInt(rows) > 0 ? parseInt(rows) : ROWS).catch((error) => notify(error.message));
  },
};

