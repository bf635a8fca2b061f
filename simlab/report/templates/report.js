"use strict";
// Cells sort by the number that they begin with, or else by their text. Those without one go last.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, number: heading.cellIndex ? parseFloat(text) : NaN };
  });
  const hasNumbers = rows.some(({ number }) => !isNaN(number));
  const first = hasNumbers ? "descending" : "ascending";
  const second = hasNumbers ? "ascending" : "descending";
  const order = heading.getAttribute("aria-sort") === first ? second : first;
  const sign = order === "ascending" ? 1 : -1;
  rows.sort((a, b) =>
    hasNumbers
      ? isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number) || 0
      : sign * a.text.localeCompare(b.text, undefined, { numeric: true }),
  );
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  body.append(...rows.map(({ row }) => row));
}

for (const heading of document.querySelectorAll(".sortable th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}
