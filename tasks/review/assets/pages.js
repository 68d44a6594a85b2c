// The list of pages. It grows as it is scrolled, so its length costs nothing.

const BATCH = 100;
let listed = [];
let listedFor; // the search and the filter that the list shows, unless it is out of date

const plain = (text) => text.normalize("NFC").toLowerCase();

function weakness(page) {
  if (page.cause) return `refused: ${page.cause}`;
  if (isOffTopic(page) && !page.gap) return "off topic";
  if (data.corrected.has(page.name)) return data.corrected.get(page.name) || "corrected";
  if (page.gap) return `incomplete: ${page.gap}`;
  if (data.labelled.includes(page.name)) return "model-labelled";
  const lacking = data.usual.filter((name) => !holds(page, name));
  const faults = [];
  if (lacking.length) faults.push(`no ${lacking.join(", ")}`);
  if (page.placed < 0.9) faults.push(`${percent(1 - page.placed)} of text under no concept`);
  return faults.join("; ");
}

function itemOf(page) {
  const done = data.corrected.has(page.name) ? make("span", "done", "✓") : bar(page.strength ?? 0);
  const label = [make("b", "", page.name), done, make("small", "", weakness(page))];
  const item = linkTo({ page: page.name, at: "" }, ...label);
  item.classList.toggle("current", page.name === opened?.name);
  return Object.assign(item, { page, title: `${page.file}\n${weakness(page)}`, tabIndex: -1 });
}

function listMore() {
  const shown = $("list").childElementCount;
  $("list").append(...listed.slice(shown, shown + BATCH).map(itemOf));
}

// 0 for the very name, 1 for the name within its folder, 2 for its start, 3 for a part.
function nearness(page, wanted) {
  const names = [page.name, page.file].map(plain);
  const tests = [
    (name) => name === wanted,
    (name) => name.endsWith(`/${wanted}`),
    (name) => name.startsWith(wanted),
    (name) => name.includes(wanted),
  ];
  return tests.findIndex((test) => names.some(test));
}

function matching(search, filter) {
  const [sign, name] = filter.split(" ");
  const named = new Map([["corrected", (page) => data.corrected.has(page.name)], ["off topic", isOffTopic]]);
  const passes = named.get(filter) ?? ((page) => holds(page, name) === (sign === "with"));
  const refused = data.refused.map(([file, cause]) => ({ name: file, file, cause }));
  const kept = filter ? pages.filter(passes) : search ? [...pages, ...refused] : pages;
  if (!search) return kept;
  const ranked = kept.map((page) => [nearness(page, plain(search)), page]).filter(([rank]) => rank >= 0);
  return ranked.sort(([a], [b]) => a - b).map(([, page]) => page);
}

function listPages(search, filter) {
  listed = matching(search.trim(), filter);
  const narrowed = `${number(listed.length)} ${listed.length === 1 ? "match" : "matches"}`;
  $("matches").textContent = search || filter ? narrowed : "weakest first";
  keepingPlace($("list"), `${filter} ${search}`, (top) => {
    $("list").replaceChildren();
    do listMore();
    while ($("list").childElementCount < listed.length && $("list").scrollHeight < top + $("list").clientHeight);
  });
}

function markCurrent(name) {
  const index = listed.findIndex((page) => page.name === name);
  while (index >= $("list").childElementCount) listMore();
  for (const item of $("list").children) item.classList.toggle("current", item.page.name === name);
  if (name !== opened?.name) $("list").children[index]?.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const next = listed[listed.findIndex((page) => page.name === opened?.name) + by];
  if (next) go({ page: next.name, at: "" }, true);
}

views.pages = {
  fill() {
    const signed = ["without", "with"].flatMap((sign) => [...concepts.keys()].map((c) => `${sign} ${c}`));
    const options = ["corrected", "off topic", ...signed].map((filter) => new Option(filter));
    $("holding").replaceChildren(new Option("All pages", ""), ...options);
    listedFor = undefined;
  },
  show({ q = "", filter = "", page, at }) {
    if ($("search").value !== q) $("search").value = q;
    $("holding").value = filter;
    if (listedFor !== (listedFor = `${filter}\n${q}`)) listPages(q, filter);
    // The page that opens by itself is written into the address, so that Back returns to it.
    if (!page) return go({ page: ((filter && listed[0]) || source.first?.() || pages[0]).name }, true);
    markCurrent(page);
    openPage(page, at);
    showRemarks();
    source.arrange?.();
  },
};

$("search").oninput = () => go({ q: $("search").value }, Boolean(address().q));
$("holding").onchange = () => go({ filter: $("holding").value });
$("filters").onsubmit = (event) => {
  event.preventDefault();
  $("list").firstChild?.click();
};
$("list").onkeydown = $("search").onkeydown = (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  step(by);
};
$("list").onscroll = ({ target }) => {
  if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) listMore();
};

