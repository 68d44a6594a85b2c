// Lists are drawn anew all the time. They keep how far they were scrolled, and their focus.

const places = new Map(); // how far each list was scrolled, for each content that it has had
const scrollers = () => [...document.querySelectorAll("main, .scroll")].filter((list) => list.content && list.offsetParent);
const notePlace = (list) => places.set(list.content, list.scrollTop);
const restorePlace = (list) => (list.scrollTop = places.get(list.content) ?? 0);

// `render` is given the distance to which the list will be scrolled.
function keepingPlace(list, content, render) {
  if (list.content && list.offsetParent) notePlace(list);
  list.content = `${list.id} ${content}`;
  render(places.get(list.content) ?? 0);
  restorePlace(list);
}

function refill(list, children) {
  const controls = () => [...list.querySelectorAll("a, button")];
  const focused = controls().indexOf(document.activeElement);
  list.replaceChildren(...children);
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
}

