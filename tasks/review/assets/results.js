// What the last trainings and rebuilds changed. flows/app/outcomes.py describes the data.

const heads = (...texts) => make("tr", "", ...texts.map((text) => make("th", "", text)));

function differenceRow([page, [kind, concept, old, now, index]]) {
  const link = pageLink(page, index === null ? "" : `${concept} ${index}`);
  const verb = cell(kind === "boilerplate" ? "moved" : kind, kind);
  return make("tr", "", verb, cell(chip(concept)), cell(link), cell(old, "quiet"), cell(now));
}

function outcomeOf({ cause, pages: count, counts, rows }, index, all) {
  const table = (rows, total, ...titles) => {
    const more = total > rows.length ? make("p", "quiet", `and ${number(total - rows.length)} more`) : "";
    return [make("table", "", heads("", "concept", "page", ...titles), ...rows.map(differenceRow)), more];
  };
  const { boilerplate = 0, ...tags } = counts;
  const kinds = ["gained", "lost", "changed"].filter((kind) => tags[kind]);
  const told = kinds.map((kind) => `${number(tags[kind])} ${kind}`).join(", ");
  const title = `After ${cause}: ${count ? `${counted(count, "page")} changed${told && ` (${told})`}` : "no page changed"}`;
  const whole = Object.assign(make("details", "", make("summary", "", title)), { open: index === all.findIndex(({ pages }) => pages) });
  const total = kinds.reduce((sum, kind) => sum + tags[kind], 0);
  if (total) whole.append(...table(rows.filter(([, [kind]]) => kind in tags), total, "old", "new"));
  if (boilerplate) {
    const moved = rows.filter(([, [kind]]) => kind === "boilerplate");
    const summary = make("summary", "", `Lines moved into or out of “other” on ${counted(boilerplate, "page")}`);
    whole.append(make("details", "", summary, ...table(moved, boilerplate, "now content", "now in other")));
  }
  return whole;
}

function estimateOf({ pages: count, folds, rows }) {
  const figure = (value) => cell(value === null ? "-" : value.toFixed(2), "number");
  const head = make("tr", "", ...["F1 of", "without the model", "with it"].map((text, i) => make("th", i ? "number" : "", text)));
  const body = rows.map(([what, ...figures]) => make("tr", "", cell(what), ...figures.map(figure)));
  const method = `From ${counted(count, "corrected page")} in ${folds} folds: each page is scored by a model that
    did not see its correction. So few pages give a rough figure, and the pages that are offered are harder than most.`;
  return [make("table", "", head, ...body), make("p", "quiet", method)];
}

function showResults({ outcomes, estimate, commands, summary }) {
  const quiet = (text) => [make("p", "quiet", text)];
  refill($("changed"), outcomes.length ? outcomes.map(outcomeOf) : quiet("Nothing yet. Correct a few pages, then train."));
  $("estimate").replaceChildren(...(estimate ? estimateOf(estimate) : quiet("Correct two pages or more, then train.")));
  $("command").textContent = commands.join("\n");
  $("summary").textContent = [state.error, ...summary].join("\n").trim();
}

views.results = {
  show() {
    const edition = `${state.build} ${state.jobs}`;
    if (this.edition === edition) return;
    const shown = (results) => (showResults(results), (this.edition = edition));
    ask("results").then(shown, (error) => notify(error.message));
  },
};

