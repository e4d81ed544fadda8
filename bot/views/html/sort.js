const headers = [...document.querySelectorAll("#commits th")];
const body = document.querySelector("#commits tbody");
const riskiestFirst = body ? [...body.rows] : [];
const collator = new Intl.Collator(undefined, { numeric: true });

for (const button of document.querySelectorAll("#commits th button")) {
  button.addEventListener("click", () => {
    const header = button.closest("th");
    const current = header.getAttribute("aria-sort");
    const ascending = current ? current === "descending" : !("largestFirst" in header.dataset);
    const key = (row) => row.cells[header.cellIndex].dataset.sort;
    const direction = ascending ? 1 : -1;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    // The sort is stable, so commits that tie stay in order of risk.
    for (const row of [...riskiestFirst].sort((a, b) => direction * collator.compare(key(a), key(b)))) {
      body.append(row);
    }
  });
}
