// @ts-check
const body = /** @type {HTMLTableSectionElement} */ (document.querySelector("tbody"));
const filter = /** @type {HTMLInputElement} */ (document.querySelector("#filter"));

function applyFilter() {
  const wanted = filter.value.toLowerCase();
  for (const row of body.rows) row.hidden = !row.textContent?.toLowerCase().includes(wanted);
}

/** @param {HTMLTableCellElement} a @param {HTMLTableCellElement} b @returns {number} */
function compareCells(a, b) {
  if (a.dataset.key) return Number(b.dataset.key) - Number(a.dataset.key);
  return (a.textContent ?? "").localeCompare(b.textContent ?? "");
}

document.querySelectorAll("th").forEach((head, column) => {
  let direction = -1;
  head.addEventListener("click", () => {
    direction = -direction;
    body.append(...[...body.rows].sort((a, b) => direction * compareCells(a.cells[column], b.cells[column])));
  });
});
filter.addEventListener("input", applyFilter);
document.querySelector("#map")?.addEventListener("click", (event) => {
  filter.value = /** @type {HTMLElement} */ (event.target).dataset.file ?? "";
  applyFilter();
});
