// The searchable table of each stress's genes. Users' text only ever goes in as text.
const PAGE = 20;
const thousands = (number) => number.toLocaleString("en");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  data.rank = data.gene_id.map((_, row) => row + 1);
  return data;
}

function why(data, row) {
  if (data.reasons[row] === undefined) return element("td", "aside", "See ranking.tsv");
  const [first, ...rest] = data.reasons[row].split(" | ");
  const layers = Object.keys(data).filter((name) => name.startsWith("from_"));
  const signed = (value) => (value > 0 ? "+" : "") + value.toFixed(2);
  const lines = [...rest, "By layer: " + layers.map((name) => `${name.slice(5)} ${signed(data[name][row])}`).join(", ")];
  if (data.missing_evidence[row]) lines.push("No evidence from: " + data.missing_evidence[row]);
  const list = element("ul", "", ...lines.map((line) => element("li", "", line)));
  return element("td", "why", element("details", "", element("summary", "", first || "Nothing stands out"), list));
}

function tableRow(data, row) {
  const known = data.known[row] ? [" ", element("span", "badge", "known")] : [];
  const given = data.given_id?.[row] ? [" ", element("span", "spread", data.given_id[row])] : [];
  const range = data.best_rank?.[row] ? `${thousands(data.best_rank[row])}–${thousands(data.worst_rank[row])}` : "";
  const nearest = data.nearest_known[row]
    ? [data.nearest_known[row], " ", element("span", "spread", `${data.likeness[row].toFixed(2)} by ${data.likeness_by[row]}`)]
    : [];
  return element(
    "tr", "",
    element("td", "number", thousands(row + 1)), element("td", "gene", data.gene_id[row], ...given, ...known),
    element("td", "number", data.score[row].toFixed(3)), element("td", "number", range),
    why(data, row), element("td", "gene", ...nearest),
  );
}

function download(data, rows, name) {
  const columns = ["gene_id", "rank", ...Object.keys(data).filter((column) => !["gene_id", "rank"].includes(column))];
  const cell = (value) => typeof value !== "string" ? value ?? ""
    : `"${value.replace(/^(?=[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const lines = [columns, ...rows.map((row) => columns.map((column) => cell(data[column][row])))];
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.map((line) => line.join(",") + "\n").join("")]));
  link.download = name;
  link.click();
}

document.querySelectorAll(".candidates").forEach(async (box) => {
  const find = (selector) => box.querySelector(selector);
  const data = await unpack(find("script").textContent);
  const state = { rows: [], shown: PAGE, by: "rank", direction: 1 };

  function draw() {
    find("tbody").replaceChildren(...state.rows.slice(0, state.shown).map((row) => tableRow(data, row)));
    const total = state.rows.length;
    find("[role=status]").textContent = total ? `Showing ${thousands(Math.min(state.shown, total))} of ${thousands(total)}.` : "No gene matches.";
    find(".more").hidden = state.shown >= total;
  }

  function select() {
    const words = find("[type=search]").value.toLowerCase().split(/[\s,;]+/).filter(Boolean);
    const hide = find("[type=checkbox]").checked;
    const text = (row) => `${data.gene_id[row]} ${data.given_id?.[row] ?? ""} ${data.reasons[row] ?? ""}`.toLowerCase();
    const values = data[state.by] ?? [];
    const absent = (row) => values[row] == null;
    state.rows = [...data.rank.keys()]
      .filter((row) => !(hide && data.known[row]) && (!words.length || words.some((word) => text(row).includes(word))))
      .sort((a, b) => absent(a) - absent(b) || state.direction * ((values[a] > values[b]) - (values[a] < values[b])));
    state.shown = PAGE;
    draw();
  }

  box.querySelectorAll("th button").forEach((button) => button.addEventListener("click", () => {
    state.direction = state.by === button.value ? -state.direction : Number(button.dataset.first ?? 1);
    state.by = button.value;
    box.querySelectorAll("th").forEach((heading) => heading.removeAttribute("aria-sort"));
    button.parentNode.setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
    select();
  }));
  box.querySelectorAll("input").forEach((input) => input.addEventListener("input", select));
  find(".more").addEventListener("click", () => { state.shown += 5 * PAGE; draw(); });
  find(".export").addEventListener("click", () => download(data, state.rows, box.dataset.file));
  select();
});
