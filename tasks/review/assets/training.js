// Training in the background, and what came of it.

const POLL = 400; // milliseconds while a job runs; ten times as long while none does
let state; // as flows/app/session.py describes it
let polling;

async function refresh() {
  clearTimeout(polling);
  try {
    const [before, now] = [state, await ask("state")];
    const figures = now.build !== before?.build && (await ask("overview"));
    state = now;
    // A concept that was just added can be used before the build that counts it is done.
    const added = now.concepts.slice((figures || data).concepts.length).map((concept) => [...concept, 0, 0]);
    if (figures || added.length) {
      const shown = figures || data;
      load({ ...shown, concepts: [...shown.concepts, ...added], corrected: now.corrected });
    }
    setCorrected(new Map(Object.entries(now.corrected)));
    if (before && (figures || now.jobs !== before.jobs)) await reload();
    if (before && now.jobs !== before.jobs) notify(now.error || "Rebuilt. Results shows what changed.");
    if (before?.jobs !== now.jobs && currentView() === "results") views.results.show();
    showProgress();
  } catch (error) {
    notify(error.message);
  }
  clearTimeout(polling);
  polling = setTimeout(refresh, state?.progress ? POLL : 10 * POLL);
}

function showProgress() {
  const [stage, done, total] = state.progress ?? [];
  Object.assign($("train"), { disabled: Boolean(stage), textContent: stage ? `${stage}…` : "Train and rebuild" });
  $("progress").hidden = !stage;
  if (total) $("progress").value = done / total;
  else $("progress").removeAttribute("value");
}

function estimateOf({ pages: count, folds, rows }) {
  const figure = (value) => cell(value === null ? "-" : value.toFixed(2), "number");
  const head = make("tr", "", ...["F1 of", "without the model", "with it"].map((text, i) => make("th", i ? "number" : "", text)));
  const body = rows.map(([what, ...figures]) => make("tr", "", cell(what), ...figures.map(figure)));
  const method = `From ${counted(count, "corrected page")} in ${folds} folds: each page is scored by a model that
    did not see its correction. So few pages give a rough figure, and the pages that are offered are harder than most.`;
  return [make("table", "", head, ...body), make("p", "quiet", method)];
}

views.results = {
  show() {
    const row = ([page, what]) => make("tr", "", cell(pageLink(page)), cell(what, "quiet"));
    const more = state.changed - state.changes.length;
    $("changed").replaceChildren(...state.changes.map(row), ...(more ? [make("tr", "", cell(`and ${number(more)} more`))] : []));
    const none = make("p", "quiet", "Correct two pages or more, then train.");
    $("estimate").replaceChildren(...(state.estimate ? estimateOf(state.estimate) : [none]));
    $("command").textContent = state.commands.join("\n");
    $("summary").textContent = [state.error, ...state.summary].join("\n").trim();
  },
};

$("train").onclick = () => inTurn(() => ask("train", {}, {}).then(refresh));

