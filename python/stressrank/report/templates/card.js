// One gene's card.
const MAX_LISTED = 12;
const SVG = "http://www.w3.org/2000/svg";

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

function barChart(columns, row) {
  const bars = Object.entries(columns).map(([name, values]) => [name, values[row]]).filter(([, value]) => value != null);
  if (!bars.length) return null;
  const least = Math.min(0, ...bars.map(([, value]) => value));
  const span = Math.max(0, ...bars.map(([, value]) => value)) - least || 1;
  return element("table", "bars", ...bars.map(([name, value]) => {
    const place = { x: (Math.min(value, 0) - least) / span, width: Math.abs(value) / span, height: 1, class: value < 0 ? "down" : "up" };
    const bar = shape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, shape("rect", place));
    return element("tr", "", element("td", "", name), element("td", "bar", bar), element("td", "number", thousands(value)));
  }));
}

function cardPart(title, content) {
  return content ? element("section", "", element("h4", "", title), content) : null;
}

function geneList(data, ids) {
  if (!ids?.length) return null;
  const items = ids.map((id) => {
    const known = data.rowOf.has(id) ? knownFor(data, data.rowOf.get(id)) : [];
    return element("span", "", geneButton(id, nameOf(data, id)), known.length ? ` (${known.join(", ")})` : "");
  });
  return element("p", "", ...withCommas(items), ids.length >= MAX_LISTED ? ", and perhaps more" : "");
}

function standing(data, row, stress) {
  const own = data.stresses[stress];
  const range = own.best_rank?.[row] < own.worst_rank?.[row]
    ? `, and from ${thousands(own.best_rank[row])} to ${thousands(own.worst_rank[row])} when the folds are dealt anew` : "";
  const reasons = own.reasons[row] === null
    ? [`Its reasons are not on this page. See ranking.tsv.`] : (own.reasons[row] || "Nothing stands out.").split(" | ");
  const nearest = own.nearest_known[row];
  return element(
    "section", "",
    element("h4", "", capitalised(stress)),
    element("p", "", element("strong", "", `Rank ${thousands(own.rank[row])}`), ` of ${thousands(data.total)}${range}. Score ${own.score[row].toFixed(3)}.`),
    element("ul", "", ...reasons.map((reason) => element("li", "", reason))),
    nearest ? element("p", "aside", `Nearest known ${stress} gene: `, geneButton(nearest, nameOf(data, nearest)), `, likeness ${own.likeness[row].toFixed(2)} of 1.`) : null,
  );
}

function identity(data, row) {
  const genes = data.genes;
  const id = genes.gene_id[row];
  const facts = [];
  if (genes.given_id?.[row]) facts.push(`In your labels: ${genes.given_id[row]}.`);
  if (genes.aliases?.[row]?.length) facts.push(`Also called ${genes.aliases[row].slice(0, 15).join(", ")}.`);
  if (genes.chromosome?.[row]) facts.push(`At ${genes.chromosome[row]}:${thousands(genes.start[row])}–${thousands(genes.end[row])}.`);
  const link = data.link ? element("a", "", "Open in the species' database") : null;
  if (link) Object.assign(link, { href: data.link.replaceAll("{gene}", encodeURIComponent(id)), target: "_blank", rel: "noreferrer" });
  return [
    element("h3", "", genes.symbol[row] ? `${genes.symbol[row]} · ${id}` : id, ...badges(data, row)),
    genes.description[row] ? element("p", "", genes.description[row]) : null,
    element("p", "aside", ...facts.map((fact) => `${fact} `), link),
  ];
}

function geneCard(data, row) {
  const genes = data.genes;
  const terms = genes.terms?.[row]?.map((term) => (data.term_names[term] ? `${data.term_names[term]} (${term})` : term));
  const partners = genes.partners?.[row];
  const parts = [
    ...Object.keys(data.stresses).map((stress) => standing(data, row, stress)),
    cardPart("Expression, in counts per million", barChart(data.levels, row)),
    cardPart("Change in expression, as log2", barChart(data.fold_changes, row)),
    cardPart("Domains and other terms", terms?.length && element("ul", "", ...terms.map((term) => element("li", "", term)))),
    cardPart("Near copies, which can mask a knock-out", geneList(data, genes.paralogues?.[row])),
    cardPart("Known stress genes in its family", geneList(data, genes.known_relatives?.[row])),
    cardPart(`Known stress genes among its ${partners && thousands(partners)} partners`, partners && (geneList(data, genes.known_partners[row]) ?? element("p", "", "None."))),
  ];
  return element(
    "article", "gene-card",
    ...identity(data, row),
    element("div", "parts", ...parts),
    element("p", "aside", "After each reason is what it adds to the log odds: +0.7 doubles the odds of being a known gene."),
  );
}

function openCard(data, id) {
  const dialog = document.querySelector("dialog") ?? document.body.appendChild(element("dialog"));
  const close = element("button", "button close", "Close");
  close.addEventListener("click", () => dialog.close());
  dialog.setAttribute("aria-label", id);
  dialog.replaceChildren(close, geneCard(data, data.rowOf.get(id)));
  if (!dialog.open) dialog.showModal();
  close.focus();
}

loading?.then((data) => {
  document.querySelectorAll("[data-card]").forEach((place) => place.replaceChildren(geneCard(data, data.rowOf.get(place.dataset.card))));
  document.addEventListener("click", (event) => {
    const id = event.target.closest("[data-gene]")?.dataset.gene;
    // The app packs only some genes with a card, and has a page for each.
    if (id && packed.dataset.pages) location.href = packed.dataset.pages + encodeURIComponent(id);
    else if (data.rowOf.has(id)) openCard(data, id);
  });
});
