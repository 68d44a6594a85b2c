// Coverage by concept, with a way to the pages that lack each.

for (const { name, kind, pages: count, elements } of concepts.values()) {
  const lacking = pages.length - count;
  const link = Object.assign(make("a", "", `${number(lacking)} without`), { href: "#pages" });
  link.onclick = () => {
    $("holding").value = `without ${name}`;
    filterPages();
    setTimeout(() => $("list").firstChild?.click());
  };
  const cells = [
    make("td", "", chip(name)),
    make("td", "quiet", kind ?? ""),
    make("td", "", bar(count / pages.length, name)),
    make("td", "number", percent(count / pages.length)),
    make("td", "number", number(elements)),
    make("td", "number", lacking ? link : ""),
  ];
  $("coverage").append(make("tr", "", ...cells));
}

for (const cell of document.querySelectorAll("[data-concept]")) {
  cell.replaceChildren(chip(cell.textContent));
}
