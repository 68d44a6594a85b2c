// One concept's values over the corpus, the least confident first, and the pages that lack it.

const ROWS = 200;

function valueRow(concept, [confidence, page, index, text]) {
  const sure = confidence === null ? "" : [bar(confidence, concept), confidence.toFixed(2)];
  return make("tr", "", cell(sure, "sure"), cell(text), cell(pageLink(page, `${concept} ${index}`)));
}

async function listValues(concept, from) {
  const { rows, total } = await source.column(concept, from, from + ROWS);
  if (concept !== views.columns.concept) return;
  if (!from) $("values").replaceChildren();
  $("values").append(...rows.map((row) => valueRow(concept, row)));
  const shown = $("values").childElementCount;
  $("value-count").textContent = `${number(shown)} of ${number(total)}, least confident first`;
  if (shown < total && rows.length < ROWS) $("value-count").append("; `unrender review` lists all");
  $("more").hidden = shown >= total || rows.length < ROWS;
  $("more").onclick = () => listValues(concept, shown);
}

function listLacking(concept) {
  const lacking = pages.filter((page) => !holds(page, concept));
  const all = linkTo({ view: "", filter: `without ${concept}`, q: "", page: "" }, "All of them");
  $("lacking-count").textContent = number(lacking.length);
  $("lacking").replaceChildren(...lacking.slice(0, ROWS).map(({ name }) => pageLink(name)));
  if (lacking.length > ROWS) $("lacking").append(all);
}

views.columns = {
  show({ concept }) {
    const all = [...concepts.values()];
    const ordered = [...all.filter((c) => c.kind === "field"), ...all.filter((c) => c.kind !== "field")];
    this.concept = concepts.has(concept) ? concept : ordered[0].name;
    const links = ordered.map(({ name, elements }) => {
      const anchor = linkTo({ concept: name }, chip(name), make("small", "", number(elements)));
      anchor.classList.toggle("current", name === this.concept);
      return anchor;
    });
    $("column-names").replaceChildren(...links);
    listLacking(this.concept);
    listValues(this.concept, 0).catch((error) => notify(error.message));
  },
};

