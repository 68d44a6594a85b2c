// The address holds the whole view. Controls only change it, and views only follow it.

function address() {
  const hash = location.hash.slice(1);
  return Object.fromEntries(new URLSearchParams(hash.includes("=") ? hash : { view: hash }));
}

function hashOf(changes) {
  const set = Object.entries({ ...address(), ...changes }).filter(([, value]) => value !== "");
  return `#${new URLSearchParams(set)}`;
}

// A change that is made by typing or dragging `replaces` the last, so that Back skips it.
function go(changes, replaces = false) {
  if (hashOf(changes) === location.hash) return;
  history[replaces ? "replaceState" : "pushState"](null, "", hashOf(changes));
  followAddress();
}

// The address is read at the click, as it may have changed since the link was made.
function leading(anchor, changes) {
  anchor.href = hashOf(changes);
  anchor.onclick = (event) => {
    anchor.href = hashOf(changes);
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // After the mouse, keys are for the list or the page, and not for this link.
    if (event.detail) anchor.blur(), anchor.closest("#list")?.focus({ preventScroll: true });
    go(changes);
  };
  return anchor;
}

const linkTo = (changes, ...label) => leading(make("a", "", ...label), changes);
const pageLink = (page, at = "") => linkTo({ view: "", page, at, q: "", filter: "" }, page);
const currentView = () => (Object.hasOwn(views, address().view) ? address().view : "pages");

function markTabs(key, current) {
  for (const tab of document.querySelectorAll(`[data-${key}]`)) {
    leading(tab, { [key]: tab.dataset[key], at: "" }).classList.toggle("current", tab.dataset[key] === current);
  }
}

function followAddress() {
  if (!data) return;
  scrollers().forEach(notePlace);
  keepingPlace($("views"), currentView(), () => {
    for (const name of Object.keys(views)) $(name).hidden = name !== currentView();
    scrollers().forEach(restorePlace);
    markTabs("view", currentView());
    if (opened && currentView() !== "pages") opened.at = "";
    views[currentView()].show?.(address());
  });
  source.moved?.();
}

window.onpopstate = followAddress;

