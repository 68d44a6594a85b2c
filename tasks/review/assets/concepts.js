// The plain tables: coverage by concept, suggestions and refused pages.

const SUGGESTED = 30; // instances, and a third as many headings that resemble no concept
const REFUSED = 1000;

function coverageRow({ name, kind, pages: count, elements }) {
  const lacking = pages.length - count;
  const without = { view: "", filter: `without ${name}`, q: "", page: "", at: "" };
  const cells = [
    cell(linkTo({ view: "columns", concept: name, rows: "" }, chip(name))),
    cell(kind ?? "", "quiet"),
    cell(bar(count / pages.length, name)),
    cell(percent(count / pages.length), "number"),
    cell(number(elements), "number"),
    cell(lacking ? linkTo(without, `${number(lacking)} without`) : "", "number"),
  ];
  return make("tr", "", ...cells);
}

function suggestionRow([concept, instance, count, example]) {
  const { where = {} } = data.suggestions;
  const names = Object.hasOwn(where, instance) ? where[instance].slice(0, 3) : [];
  const cells = [
    cell(chip(concept || "a new one?")),
    cell(instance),
    cell(number(count), "number"),
    cell(example, "quiet"),
    cell(names.flatMap((name) => [pageLink(name), " "])),
    cell(source.choices?.(concept, instance) ?? "", "number"),
  ];
  return make("tr", "", ...cells);
}

views.concepts = {
  show: () => refill($("coverage"), [...concepts.values()].map(coverageRow)),
};

views.suggestions = {
  show() {
    const open = (rows, most) => rows.filter((row) => !source.settled?.(row[1])).slice(0, most);
    const { instances, unplaced } = data.suggestions;
    const rows = [...open(instances, SUGGESTED), ...open(unplaced, SUGGESTED / 3)];
    refill($("offers"), rows.map(suggestionRow));
  },
};

views.refused = {
  fill() {
    const tab = document.querySelector("[data-view=refused]");
    Object.assign(tab, { textContent: `${number(data.refused.length)} refused`, hidden: !data.refused.length });
  },
  show() {
    const row = ([file, cause]) => make("tr", "", cell(file), cell(cause, "quiet"));
    $("causes").replaceChildren(...data.refused.slice(0, REFUSED).map(row));
  },
};

