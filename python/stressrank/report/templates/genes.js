// The packed genes, which the report and the app share. Users' text only ever goes into the page as text.
const thousands = (number) => number.toLocaleString("en");
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child != null));
  return made;
}

function withCommas(items) {
  return items.flatMap((item, place) => (place ? [", ", item] : [item]));
}

// A column may end early, where the page had no room for the genes of low rank.
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  data.rows = [...data.genes.gene_id.keys()];
  data.rowOf = new Map(data.genes.gene_id.map((id, row) => [id, row]));
  return data;
}

const packed = document.getElementById("packed-genes");
const loading = packed && unpack(packed.textContent);

function knownFor(data, row) {
  const [stress, own] = Object.entries(data.stresses)[0];
  const others = own.also_known_for[row]?.split(", ").filter(Boolean) ?? [];
  return own.known[row] ? [stress, ...others] : others;
}

function nameOf(data, id) {
  return data.genes.symbol[data.rowOf.get(id)] || id;
}

// It opens the gene's card.
function geneButton(id, text) {
  const button = element("button", "gene-link", text);
  button.dataset.gene = id;
  return button;
}

// What she should know before she orders a knock-out.
function badges(data, row) {
  const marks = [];
  const known = knownFor(data, row);
  if (known.length) marks.push(element("span", "badge", `known for ${known.join(", ")}`));
  if (data.genes.expressed?.[row] === "no") marks.push(element("span", "badge caution", "not expressed"));
  const copies = data.genes.paralogues?.[row]?.length;
  if (copies) marks.push(element("span", "badge caution", `${copies} near ${copies > 1 ? "copies" : "copy"}`));
  return marks.flatMap((mark) => [" ", mark]);
}
