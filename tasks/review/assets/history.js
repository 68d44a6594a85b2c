// Undo and redo. The server keeps the steps: those of each page, and those of the settings.

// On a page they take that page's steps, and in any other view those of the settings.
const subject = () => (currentView() === "pages" ? (opened?.name ?? address().page ?? "") : "");

function showSteps() {
  ["Undo", "Redo"].forEach((verb, index) => {
    const label = state.steps[index];
    const control = $(verb.toLowerCase());
    control.setAttribute("aria-disabled", !label);
    control.title = label ? `${verb} ${label}` : `Nothing to ${verb.toLowerCase()} here`;
  });
}

function revert(redo) {
  const page = subject();
  change(async () => {
    const revision = (page ? opened?.revision : undefined) ?? state.revision;
    notify(await ask("undo", { page }, { revision, redo }));
  });
}

$("undo").onclick = () => revert(false);
$("redo").onclick = () => revert(true);

