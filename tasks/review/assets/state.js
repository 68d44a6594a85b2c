// Keeping the tab in step with its server, where a job or another tab may change things.

const POLL = 400; // milliseconds while a job runs; five times as long while none does
const otherTabs = new BroadcastChannel("changes");
let state; // as flows/app/session.py describes it
let built; // the figures of the last build
let polling;

const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);

// The build's figures, with the concepts and the corrections as they are now.
function currentFigures() {
  const places = new Map(built.concepts.map(([name], index) => [name, index]));
  const counts = new Map(Object.entries(state.counts).map(([page, sides]) => [page, sides.map((side) => new Map(Object.entries(side)))]));
  const rows = state.concepts.map(([name, kind]) => {
    let [, , holders = 0, elements = 0] = built.concepts[places.get(name)] ?? [];
    for (const [was, now] of counts.values()) {
      holders += now.has(name) - was.has(name);
      elements += (now.get(name) ?? 0) - (was.get(name) ?? 0);
    }
    return [name, kind, holders, elements];
  });
  const pages = built.pages.map((page) => {
    const [, name, , , held] = page;
    const has = ([concept]) => counts.get(name)?.[1].has(concept) ?? held[places.get(concept)] === "1";
    return page.with(4, rows.map((row) => +has(row)).join(""));
  });
  return { ...built, concepts: rows, pages, corrected: state.corrected, marks: state.marks };
}

async function catchUp() {
  const page = subject();
  const [before, now] = [state, await ask("state", { page })];
  const changed = (...keys) => keys.some((key) => differ(now[key], before?.[key]));
  if (changed("build")) built = await ask("overview");
  state = { ...now, page };
  if (changed("build", "concepts", "corrected", "counts", "marks")) load(currentFigures());
  else if (changed("jobs", "settled")) followAddress();
  if (opened?.elements && changed("build", "concepts")) opened.stale = true;
  if (opened?.elements && (opened.stale || (opened.name === page && opened.revision !== now.revision))) await reread();
  if (before && changed("jobs") && (now.error || $("notice").hidden)) notify(now.error || "Rebuilt. Results shows what changed.");
  showSteps();
  showProgress();
}

function refresh() {
  clearTimeout(polling);
  return inTurn(catchUp).then(() => {
    clearTimeout(polling);
    polling = setTimeout(refresh, state?.progress ? POLL : 5 * POLL);
  });
}

function showProgress() {
  const [stage, done, total] = state.progress ?? [];
  $("train").textContent = stage ? `${stage}…` : "Train and rebuild";
  $("train").setAttribute("aria-disabled", Boolean(stage));
  $("progress").hidden = !stage;
  if (total) $("progress").value = done / total;
  else $("progress").removeAttribute("value");
}

otherTabs.onmessage = refresh;
document.addEventListener("visibilitychange", () => document.hidden || refresh());

