// A table of genes to browse, search, sort and export: for one stress, or for all.
const PAGE = 20;
// A strong responder changes at least eightfold, and the model cannot place it if it ranks outside the top 1 %.
const STRONG_LOG2 = 3;
const PLACED_SHARE = 0.01;

const VIEWS = {
  new: { keeps: (own, row) => !own.known[row] },
  shortlist: { keeps: (own, row) => own.shortlist_rank[row], about: "The best new candidate of each family, so that they do not all succeed or fail together." },
  unrelated: {
    keeps: (own, row, data) => !own.known[row] && own.nearest_known[row] !== null && !(own.likeness[row] >= 0.2)
      && !data.genes.known_relatives?.[row]?.some((id) => own.known[data.rowOf.get(id)]),
    about: "New candidates that are like no known gene of this stress. They are riskier, and a greater find.",
  },
  responders: {
    keeps: (own, row, data) => !own.known[row] && Math.abs(own.log2_response[row]) >= STRONG_LOG2
      && own.rank[row] > PLACED_SHARE * data.total && data.genes.expressed?.[row] !== "no",
    order: (own, row) => -own.log2_response[row],
    about: "Genes that change eightfold or more, yet rank outside the top 1 %. Those that rise most come first.",
  },
  all: { keeps: () => true },
};

function geneCell(data, row) {
  const { gene_id: ids, symbol, description, given_id: given } = data.genes;
  const others = [symbol[row] && ids[row], given?.[row]].filter(Boolean).join(" · ");
  return element(
    "td", "named",
    geneButton(ids[row], symbol[row] || ids[row]), others ? " " : null, others ? element("span", "spread", others) : null,
    ...badges(data, row), description[row] ? element("div", "aside", description[row]) : null,
  );
}

// On a phone the heading stands beside the value.
function numberCell(label, text) {
  const cell = element("td", "number", text);
  cell.dataset.label = label;
  return cell;
}

function foldChange(log2) {
  const fold = 2 ** Math.abs(log2);
  return log2 ? `${fold >= 10 ? thousands(Math.round(fold)) : fold.toFixed(1)}× ${log2 > 0 ? "up" : "down"}` : "";
}

function rowOfStress(data, row, own) {
  const reasons = own.reasons[row] === null ? ["See ranking.tsv."] : (own.reasons[row] || "Nothing stands out.").split(" | ");
  return element(
    "tr", "",
    numberCell("Rank", thousands(own.rank[row])), geneCell(data, row), numberCell("Score", own.score[row].toFixed(3)),
    own.log2_response ? numberCell("Response", foldChange(own.log2_response[row])) : null,
    element("td", "why", element("ul", "", ...reasons.map((reason) => element("li", "", reason)))),
  );
}

function rowOfAll(data, row) {
  const ranks = Object.entries(data.stresses).map(([stress, own]) => numberCell(capitalised(stress), thousands(own.rank[row])));
  return element("tr", "", geneCell(data, row), ...ranks);
}

// A cell that the page has no room for says so.
function exportRows(data, stress, rows, name) {
  const columns = Object.fromEntries(["gene_id", "given_id", "symbol", "description", "expressed", "paralogues"].map((column) => [column, data.genes[column]]));
  Object.entries(data.stresses).forEach(([other, own]) => {
    const wanted = other === stress ? ["rank", "score", "known", "also_known_for", "shortlist_rank", "log2_response", "nearest_known", "reasons"] : stress ? [] : ["rank", "score", "known"];
    wanted.forEach((column) => { columns[stress ? column : `${other}_${column}`] = own[column]; });
  });
  const present = Object.entries(columns).filter(([, values]) => values);
  const quoted = (text) => `"${text.replace(/^(?=[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  const cell = (column, value) => {
    if (value === undefined || (value === null && column === "reasons")) return "see ranking.tsv";
    return typeof value === "number" ? value : value === null ? "" : quoted([value].flat().join(", "));
  };
  const lines = [present.map(([column]) => quoted(column)), ...rows.map((row) => present.map(([column, values]) => cell(column, values[row])))];
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.map((line) => line.join(",") + "\n").join("")]));
  link.download = name;
  link.click();
}

function setUpTable(data, box) {
  const find = (selector) => box.querySelector(selector);
  const stress = box.dataset.stress;
  const own = data.stresses[stress];
  const typicalRank = own ? own.rank : data.rows.map((row) => Object.values(data.stresses).reduce((sum, one) => sum + Math.log(one.rank[row]), 0));
  const sortable = { gene: data.genes.gene_id, rank: typicalRank, score: own?.score, response: own?.log2_response };
  // It is kept for the tab, so that going back finds the table as it was.
  const key = `${location.pathname} ${stress}`;
  const state = { typed: "", view: "new", length: 10, by: "", direction: 1, shown: PAGE, ...JSON.parse(sessionStorage.getItem(key)) };
  let found = { rows: [], lacking: [] };

  if (own && !own.log2_response) box.querySelectorAll(".needs-response").forEach((part) => part.remove());
  find("[type=search]").value = state.typed;
  if (own) find("select").value = state.view;
  if (own) find("[type=number]").value = state.length;

  function draw() {
    const total = found.rows.length;
    find("tbody").replaceChildren(...found.rows.slice(0, state.shown).map((row) => (own ? rowOfStress(data, row, own) : rowOfAll(data, row))));
    const said = [total ? `Showing ${thousands(Math.min(state.shown, total))} of ${thousands(total)}.` : "No gene matches."];
    if (data.rows.length < data.total) said.push(`This page has the best ${thousands(data.rows.length)} genes; ranking.tsv has all.`);
    find("[role=status]").textContent = said.join(" ");
    find(".lacking").textContent = found.lacking.length ? `Not among these genes: ${found.lacking.join(", ")}` : "";
    find(".about").textContent = state.typed.trim() ? "A search covers all genes, known ones too." : (own && VIEWS[state.view].about) || "";
    find(".more").hidden = state.shown >= total;
    if (own) find(".length").hidden = state.view !== "shortlist";
    box.querySelectorAll("th button").forEach((button) => {
      const sorts = button.value === state.by;
      button.parentNode.setAttribute("aria-sort", !sorts ? "none" : state.direction > 0 ? "ascending" : "descending");
    });
    sessionStorage.setItem(key, JSON.stringify(state));
  }

  function select() {
    const view = own && !state.typed.trim() ? VIEWS[state.view] : VIEWS.all;
    found = state.typed.trim() ? search(data, stress, state.typed) : { rows: data.rows.filter((row) => view.keeps(own, row, data)), lacking: [] };
    const place = (row) => (found.exact?.has(row) ? -1 : view.order ? view.order(own, row) : typicalRank[row]);
    if (!found.isList) found.rows = sortedBy(found.rows, place);
    if (view === VIEWS.shortlist) found.rows = found.rows.slice(0, state.length);
    const values = sortable[state.by] ?? data.stresses[state.by.slice("rank of ".length)]?.rank;
    if (values) found.rows.sort((a, b) => state.direction * ((values[a] > values[b]) - (values[a] < values[b])));
    draw();
  }

  function change(update) {
    Object.assign(state, { shown: PAGE }, update);
    if (state.view === "shortlist") state.shown = Math.max(PAGE, Math.min(state.length, 500));
    select();
  }

  box.querySelectorAll("th button").forEach((button) => button.addEventListener("click", () => {
    change({ by: button.value, direction: state.by === button.value ? -state.direction : Number(button.dataset.first ?? 1) });
  }));
  find("[type=search]").addEventListener("input", (event) => change({ typed: event.target.value }));
  find("select")?.addEventListener("change", (event) => {
    find("[type=search]").value = "";
    change({ view: event.target.value, by: "", typed: "" });
  });
  find("[type=number]")?.addEventListener("input", (event) => change({ length: Math.max(Number(event.target.value), 1) }));
  find(".more").addEventListener("click", () => { state.shown += 5 * PAGE; draw(); });
  find(".export").addEventListener("click", () => exportRows(data, stress, found.rows, box.dataset.file));
  select();
}

function sortedBy(rows, place) {
  const places = new Float64Array(rows.reduce((last, row) => Math.max(last, row), 0) + 1);
  rows.forEach((row) => { places[row] = place(row); });
  return rows.sort((a, b) => places[a] - places[b]);
}

loading?.then((data) => {
  const boxes = document.querySelectorAll(".candidates");
  boxes.forEach((box) => setUpTable(data, box));
  // The tables are drawn first.
  if (boxes.length) setTimeout(prepareSearch, 100, data);
});

// Paper cannot be clicked open.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => { part.open = true; }));
