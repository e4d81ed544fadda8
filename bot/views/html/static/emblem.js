// Everything works without this. It adds sorting, single keys, and reloading while a report is on its way.
for (const table of document.querySelectorAll("table.commits")) {
  const riskiestFirst = [...table.tBodies[0].rows];
  for (const header of table.querySelectorAll("th[data-sortable]")) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const ascending = header.getAttribute("aria-sort") === "descending";
      const key = (row) => Number(row.cells[header.cellIndex].dataset.sort);
      for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      // The sort is stable, so commits that tie stay in order of risk.
      table.tBodies[0].append(...[...riskiestFirst].sort((a, b) => (ascending ? 1 : -1) * (key(a) - key(b))));
    });
  }
}

let isLeaving = false; // A held key must not answer the next question too.
addEventListener("pageshow", () => (isLeaving = false));
addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select");
  if (isLeaving || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === event.key.toLowerCase(),
  );
  if (button) {
    isLeaving = true;
    button.click();
  }
});

if (document.querySelector("[data-reload]")) setTimeout(() => location.replace(location.href), 2000);
