// Undo and redo. The server keeps the steps of each subject: a page, the thresholds or the topic.

const subject = () => ({ pages: opened?.name ?? address().page ?? "", schema: "/thresholds" })[currentView()] ?? "/topic";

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
    const revision = (page === opened?.name ? opened.revision : undefined) ?? state.revision;
    notify(await ask("undo", { page }, { revision, redo }));
  });
}

$("undo").onclick = () => revert(false);
$("redo").onclick = () => revert(true);

