// report.html takes all from itself, or from the folder report/ beside it.

const block = (id) => JSON.parse($(id).textContent);

function receive(sheet) {
  document.currentScript.resolve(sheet);
}

source = {
  sheet({ name, index }) {
    if ($(`sheet-${index}`)) return block(`sheet-${index}`);
    const script = make("script", "");
    script.src = `report/${name.split("/").map(encodeURIComponent).join("/")}.js`;
    const loading = new Promise((resolve, reject) => {
      const missing = new Error("This page is in the folder report/. Keep that beside report.html.");
      document.head.append(Object.assign(script, { resolve, onerror: () => reject(missing) }));
    });
    return loading.finally(() => script.remove());
  },
  column(concept, from, to) {
    const rows = new Map(Object.entries(block("column-data") ?? {})).get(concept) ?? [];
    return { rows: rows.slice(from, to), total: concepts.get(concept).elements };
  },
};

load(block("data"));
