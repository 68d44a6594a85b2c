// The application takes all from its server, which saves each edit before it answers.

const token = new URLSearchParams(location.search).get("token");
const served = (path, query) => `/${path}?${new URLSearchParams({ ...query, token })}`;
const GONE = "The review does not answer, so nothing more is saved. Start it again, and open its new address.";
const passed = new Set(); // pages that were skipped
let queue = Promise.resolve();

async function ask(path, query = {}, body = undefined) {
  const request = body && { method: "POST", body: JSON.stringify(body), keepalive: true };
  const response = await fetch(served(path, query), request).catch(() => Promise.reject(new Error(GONE)));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Changes reach the server in the order in which they were made.
function inTurn(change) {
  queue = queue.then(() => (notify(""), change())).catch((error) => notify(error.message));
  return queue;
}

// What can be undone is kept for the tab, so that it outlasts a reload.
const undoable = () => JSON.parse(sessionStorage.getItem("undoable")) ?? [];

function setUndoable(steps) {
  sessionStorage.setItem("undoable", JSON.stringify(steps.slice(-1000)));
  $("undo").disabled = !steps.length;
}

function setCorrected(corrected) {
  if (JSON.stringify([...corrected].sort()) === JSON.stringify([...data.corrected].sort())) return;
  data.corrected = corrected;
  showTotals();
  for (const item of [...$("list").children]) item.replaceWith(itemOf(item.page));
}

function accept(name, view) {
  const corrected = new Map(data.corrected);
  if (view.corrected) corrected.set(name, view.remarks);
  else corrected.delete(name);
  setCorrected(corrected);
  if (opened?.name === name) opened.version = view.version;
  return view.sheet;
}

function present(name, view) {
  const sheet = accept(name, view);
  if (opened?.name === name) showSheet(sheet);
}

function save(edit, then) {
  const { name, version, elements } = opened;
  if (!elements) return;
  inTurn(async () => {
    const view = await ask("edit", { page: name, version }, edit);
    if (view.before !== view.after) setUndoable([...undoable(), { name, before: view.before, after: view.after }]);
    present(name, view);
    await then?.();
  });
}

const undo = () =>
  inTurn(async () => {
    const steps = undoable();
    const { name, before, after } = steps.pop() ?? {};
    if (!name) return;
    setUndoable(steps);
    present(name, await ask("undo", { page: name }, { before, after }));
    go({ page: name, at: "" });
  });

async function nextPage() {
  passed.add(opened.name);
  await refresh();
  const page = state.next.find((name) => !passed.has(name)) ?? source.unseen();
  if (page) go({ page, at: "" });
  else notify("No page is left to look at.");
}

const confirmPage = () => save({ action: "confirm" }, nextPage);

// After a build, the page on show is read again. What the user is pointing at stays.
async function reload() {
  const { name, version } = opened ?? {};
  if (!pagesByName.has(name)) return;
  const view = await ask("page", { page: name });
  if (view.version === version) return hasText() || inTurn(async () => present(name, await ask("page", { page: name })));
  opened = stage = undefined;
  followAddress();
}

const editTopic = (change) => inTurn(() => ask("topic", {}, change).then(refresh).then(followAddress));

source = {
  async sheet({ name }) {
    const [view, styled] = await Promise.all(["page", "styled"].map((path) => ask(path, { page: name })));
    if (opened.name !== name) return;
    await showStyled(styled, name, Array.from(view.sheet.lines.map(([text]) => text).join(" ")));
    return accept(name, view);
  },
  loaded: fillPalette,
  column: (concept, start, stop) => ask("column", { concept, start, stop }),
  first: () => pagesByName.get(state.next[0]),
  unseen: () => pages.find(({ name }) => !passed.has(name) && !data.corrected.has(name))?.name,
  settled: (instance) => state.settled.includes(instance),
  choices: (concept, instance) => [
    button(() => editTopic({ action: "accept", concept, instance }), concept ? "Accept" : "Add as a section"),
    button(() => editTopic({ action: "dismiss", instance }), "Dismiss"),
  ],
  arrange() {
    const { pane = "styled", side = "keys" } = address();
    const styled = pane === "styled" && (opened.letters ? opened.letters.length > 0 : !opened.absent);
    markTabs("pane", pane);
    markTabs("side", side);
    [$("styled").hidden, $("text").hidden] = [!styled, styled];
    [$("keys").hidden, $("tree").hidden] = [side !== "keys", side === "keys"];
    $("pages").classList.toggle("wide", side !== "keys");
    drawTags();
  },
  shown() {
    opened.absent = !opened.elements;
    $("saved").textContent = data.corrected.has(opened.name) ? "saved" : "";
    this.arrange();
    unpick();
  },
  revealed(element) {
    pick(element);
    scrollStyledTo(element);
  },
};

$("undo").onclick = undo;
$("skip").onclick = () => inTurn(nextPage);
$("confirm").onclick = confirmPage;
$("add").onsubmit = (event) => {
  event.preventDefault();
  editTopic({ action: "add", ...Object.fromEntries(new FormData($("add"))) });
  $("add").elements.concept.value = "";
  document.activeElement.blur();
};
setUndoable(undoable());
refresh();
