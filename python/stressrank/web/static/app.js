// Every page works without this. It adds sorting, live progress, and an early word on files that are too big.
document.querySelectorAll(".sortable th button").forEach((button) => button.addEventListener("click", () => {
  const heading = button.parentNode, body = button.closest("table").tBodies[0];
  const direction = { ascending: -1, descending: 1 }[heading.getAttribute("aria-sort")] ?? Number(button.dataset.first ?? 1);
  const value = (row) => {
    const cell = row.cells[heading.cellIndex];
    return cell.dataset.value ? Number(cell.dataset.value) : cell.textContent;
  };
  const rows = [...body.rows].map((row) => [value(row), row]).sort(([a], [b]) => direction * ((a > b) - (a < b)));
  body.replaceChildren(...rows.map(([, row]) => row));
  [...heading.parentNode.cells].forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}));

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
  }
});
