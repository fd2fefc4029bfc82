// Sorting of results, live progress, and care for what the user typed.
function sortResults(table, column, direction) {
  const value = (row) => (row.cells[column].dataset.value ? Number(row.cells[column].dataset.value) : row.cells[column].textContent);
  const rows = [...table.tBodies[0].rows].map((row) => [value(row), row]).sort(([a], [b]) => direction * ((a > b) - (a < b)));
  table.tBodies[0].replaceChildren(...rows.map(([, row]) => row));
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  // It is kept for the tab, so that going back finds the table as it was.
  sessionStorage.setItem(location.pathname, JSON.stringify([column, direction]));
}

document.querySelectorAll(".sortable").forEach((table) => {
  table.querySelectorAll("th button").forEach((button) => button.addEventListener("click", () => {
    const heading = button.parentNode;
    const direction = { ascending: -1, descending: 1 }[heading.getAttribute("aria-sort")] ?? Number(button.dataset.first ?? 1);
    sortResults(table, heading.cellIndex, direction);
  }));
  const kept = JSON.parse(sessionStorage.getItem(location.pathname));
  if (kept) sortResults(table, ...kept);
});

async function follow(bar) {
  const job = await fetch(bar.dataset.job).then((answer) => answer.json()).catch(() => null);
  if (job && !["waiting", "running"].includes(job.status)) return location.reload();
  if (job) bar.value = job.done;
  document.querySelector("[role=status]").textContent = job
    ? `${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")} done.`
    : "The server does not answer. Trying again.";
  setTimeout(follow, 700, bar);
}
document.querySelectorAll("progress").forEach(follow);

document.querySelector("form")?.addEventListener("submit", (event) => {
  const form = event.target, error = document.getElementById("error");
  if ((form.elements.file.files[0]?.size ?? 0) + form.elements.query.value.length * 1.05 > form.dataset.maxBytes) {
    event.preventDefault();
    error.textContent = form.dataset.tooBig;
    error.hidden = false;
  } else if (form.elements.query.value.length < 2e6) {
    sessionStorage.setItem("typed", form.elements.query.value);
  }
});

// The server cannot give back the text of a job that failed later, or whose results it no longer keeps.
const query = document.getElementById("query");
if (query && !query.value && !document.getElementById("error").hidden) query.value = sessionStorage.getItem("typed") ?? "";
