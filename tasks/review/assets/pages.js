// The list of pages. It grows as it is scrolled, so its length costs nothing.

const BATCH = 100;
const pages = data.pages.map(([strength, name, index, placed, held]) => {
  return { strength, name, index, placed, held };
});
const holds = (page, name) => page.held[concepts.get(name).index] === "1";
let listed = pages;
let current;

function weakness(page) {
  const lacking = data.usual.filter((name) => !holds(page, name));
  const faults = [];
  if (lacking.length) faults.push(`no ${lacking.join(", ")}`);
  if (page.placed < 0.9) faults.push(`${percent(1 - page.placed)} of text under no concept`);
  return faults.join("; ");
}

function listMore() {
  const shown = $("list").childElementCount;
  for (const page of listed.slice(shown, shown + BATCH)) {
    const faults = weakness(page);
    const item = make("a", page === current ? "current" : "", make("b", "", page.name));
    item.append(bar(page.strength), make("small", "", faults));
    Object.assign(item, { page, title: faults, href: `#page=${encodeURIComponent(page.name)}` });
    $("list").append(item);
  }
}

function filterPages() {
  const [sign, name] = $("holding").value.split(" ");
  const wanted = $("search").value.toLowerCase();
  listed = pages.filter(
    (page) =>
      page.name.toLowerCase().includes(wanted) && (!name || holds(page, name) === (sign === "with")),
  );
  $("list").replaceChildren();
  listMore();
}

function followAddress() {
  const name = new URLSearchParams(location.hash.slice(1)).get("page");
  const page = pages.find((page) => page.name === name) ?? current ?? pages[0];
  if (page === current) return;
  openPage((current = page));
  for (const item of $("list").children) item.classList.toggle("current", item.page === page);
  $("list").querySelector(".current")?.scrollIntoView({ block: "nearest" });
}

for (const sign of ["without", "with"]) {
  for (const name of concepts.keys()) $("holding").append(new Option(`${sign} ${name}`));
}
$("filters").oninput = filterPages;
$("filters").onsubmit = (event) => {
  event.preventDefault();
  $("list").firstChild?.click();
};
$("list").onscroll = ({ target }) => {
  if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) listMore();
};
window.onhashchange = followAddress;
listMore();
followAddress();

