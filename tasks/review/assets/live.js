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

// Requests reach the server in the order in which they were made.
const inTurn = (request) => (queue = queue.then(request).catch((error) => notify(error.message)));

function change(request) {
  inTurn(() => (notify(""), request()));
  return refresh().then(() => otherTabs.postMessage(""));
}

function adopt(name, { sheet, version, revision, corrected, remarks }) {
  if (corrected) data.corrected.set(name, remarks);
  else data.corrected.delete(name);
  if (opened?.name === name) Object.assign(opened, { version, revision, stale: false });
  return sheet;
}

// What the user is pointing at stays, unless the page's own text has changed.
async function reread() {
  const { name, version } = opened;
  const view = pagesByName.has(name) && (await ask("page", { page: name }));
  if (opened.name !== name) return;
  if (view.version === version) return showSheet(adopt(name, view));
  opened = stage = undefined;
  followAddress();
}

// Training carries a mended record over to the rest of its list, so the user need mend no other.
function spreading({ unlisted }) {
  const fields = unlisted.map(([, field]) => field).join(", ");
  const listAndTrain = () => {
    for (const [concept, instance] of unlisted) editTopic({ action: "list", concept, instance });
    train();
  };
  const label = fields ? `Add ${fields} to the topic's record, and train` : "Train on it";
  return [" Is this record right now? Then the others can follow it.", button(listAndTrain, label)];
}

function changePage(path, body, then) {
  const { name, version, elements } = opened ?? {};
  if (!elements) return;
  return change(async () => {
    const view = await ask(path, { page: name, version }, body);
    const sheet = adopt(name, view);
    if (opened?.name === name) unpick(), showSheet(sheet);
    notify(view.note, ...(view.mends_a_record ? spreading(view) : []));
    await then?.();
  });
}

const save = (edit, then) => changePage("edit", edit, then);

async function nextPage(name) {
  passed.add(name);
  await catchUp();
  const page = state.next.find((name) => !passed.has(name)) ?? source.unseen();
  if (opened?.name !== name) return;
  if (page) go({ page, at: "" });
  else notify("No page is left to look at.");
}

function confirmPage() {
  const page = opened;
  if (!page?.elements || page.leaving) return;
  page.leaving = true;
  const next = () => nextPage(page.name);
  // A correction would put the page on the topic.
  const saved = isOffTopic(pagesByName.get(page.name)) ? mark(false, next) : save({ action: "confirm" }, next);
  saved.then(() => (page.leaving = false));
}

function mark(onTopic, then) {
  const page = opened.name;
  return change(() => ask("mark", { page }, { on_topic: onTopic }).then(then));
}

const toggleTopic = () => pagesByName.has(opened?.name) && mark(isOffTopic(pagesByName.get(opened.name)));

const train = () => change(() => ask("train", {}, {}));
const editTopic = (edit, page = subject()) => change(() => ask("topic", { page }, edit));

function focusPage() {
  if ($("styled").offsetParent) $("styled").firstChild?.focus({ preventScroll: true });
  else $("text").focus({ preventScroll: true });
}

const comparable = (words) => plain(words).replaceAll("-", " ");

source = {
  async sheet({ name }) {
    unpick();
    const [view, styled] = await Promise.all(["page", "styled"].map((path) => ask(path, { page: name })));
    if (opened?.name !== name) return;
    await showStyled(styled, name, Array.from(view.sheet.lines.map(([text]) => text).join(" ")));
    return adopt(name, view);
  },
  loaded: fillPalette,
  moved: () => state.page !== subject() && refresh(),
  column: (concept, start, stop) => ask("column", { concept, start, stop }),
  first: () => pagesByName.get(state.next[0]),
  unseen: () => pages.find(({ name }) => !passed.has(name) && !data.corrected.has(name) && !isOffTopic(pagesByName.get(name)))?.name,
  settled: (instance) => state.settled.map(comparable).includes(comparable(instance)),
  choices: (concept, instance) => [
    button(() => editTopic({ action: "accept", concept, instance }), concept ? "Accept" : "Add as a section"),
    button(() => editTopic({ action: "dismiss", instance }), "Dismiss"),
  ],
  applying: (support, ratio) => button(() => change(() => ask("thresholds", {}, { support, ratio })), "Apply"),
  arrange() {
    const { pane = "styled", side = "keys" } = address();
    const styled = pane === "styled" && (opened.letters ? opened.letters.length > 0 : !opened.absent);
    markTabs("pane", pane);
    markTabs("side", side);
    [$("styled").hidden, $("text").hidden] = [!styled, styled];
    [$("keys").hidden, $("tree").hidden] = [side !== "keys", side === "keys"];
    $("pages").classList.toggle("wide", side !== "keys");
    $("saved").textContent = data.corrected.has(opened.name) ? "saved" : "";
    $("discard").hidden = !data.corrected.has(opened.name);
    $("relevant").hidden = !pagesByName.has(opened.name);
    $("relevant").lastChild.data = $("relevant").hidden || !isOffTopic(pagesByName.get(opened.name)) ? " Off topic" : " On topic";
    const focused = document.activeElement;
    if (opened.elements && (focused === document.body || !focused.offsetParent)) focusPage();
    drawTags();
  },
  shown() {
    opened.absent = !opened.elements;
    showStated();
    this.arrange();
    repick();
    // Menus whose style sheet was not saved can fill many screens, so a page opens at its first tag.
    const first = opened.elements?.find((element) => element.depth && concepts.has(element.tag) && !isStated(element));
    if (first && !opened.scrolled) scrollStyledTo(first);
    opened.scrolled = true;
  },
  revealed(element) {
    pick(element);
    scrollStyledTo(element);
  },
};

$("train").onclick = () => state.progress || train();
$("discard").onclick = () => changePage("discard", {});
$("relevant").onclick = toggleTopic;
$("skip").onclick = () => inTurn(nextPage.bind(null, opened.name));
$("confirm").onclick = confirmPage;
$("add").onsubmit = (event) => {
  event.preventDefault();
  editTopic({ action: "add", ...Object.fromEntries(new FormData($("add"))) });
  $("add").elements.concept.value = "";
  focusPage();
};
refresh();
