// Finding genes by their names, or by words in their descriptions and reasons.
function namesOf(data, row) {
  const genes = data.genes;
  return [genes.gene_id[row], genes.given_id?.[row], genes.symbol[row], ...(genes.aliases?.[row] ?? [])].filter(Boolean);
}

function prepareSearch(data) {
  if (data.texts) return;
  data.rowsNamed = new Map();
  data.texts = data.rows.map((row) => {
    const names = namesOf(data, row).map((name) => name.toLowerCase());
    new Set(names).forEach((name) => data.rowsNamed.get(name)?.push(row) ?? data.rowsNamed.set(name, [row]));
    const terms = (data.genes.terms?.[row] ?? []).map((term) => `${term} ${data.term_names[term] ?? ""}`);
    return [...names, data.genes.description[row] ?? "", ...terms].join(" ").toLowerCase();
  });
  Object.values(data.stresses).forEach((own) => { own.texts = own.reasons.map((reasons) => reasons?.toLowerCase() ?? ""); });
}

// A transcript's ID finds its gene, as in AT1G01010.2, Zm00001eb000010_T001 and Os01t0100100-01.
function rowsNamed(data, word) {
  const spellings = [word, word.replace(/([.-]t?|_[tp])\d+(\.p)?$/, ""), word.replace(/^(os\d\d)t(\d+)-\d+$/, "$1g$2")];
  return spellings.map((spelling) => data.rowsNamed.get(spelling)).find(Boolean) ?? [];
}

// A list of genes gives each of them, in its order. Other words narrow the search, one by one.
function search(data, stress, typed) {
  prepareSearch(data);
  const words = [...new Set(typed.split(/[\s,;]+/).filter(Boolean))];
  const lower = words.map((word) => word.toLowerCase());
  const named = lower.map((word) => rowsNamed(data, word));
  const shapeOf = (word) => word.toLowerCase().replace(/\d/g, "0");
  const looksLikeId = (word) => /\d{3}/.test(word) && shapeOf(word) === shapeOf(data.genes.gene_id[0]);
  const isGene = words.map((word, place) => named[place].length > 0 || looksLikeId(word));
  const genes = isGene.filter(Boolean).length;
  if ((genes > 1 && 2 * genes >= words.length) || (words.length > 1 && genes && /[,;]/.test(typed))) {
    return { rows: [...new Set(named.flat())], isList: true, lacking: words.filter((_, place) => !named[place].length) };
  }
  const reasons = data.stresses[stress]?.texts;
  const has = (row, word, place) => data.texts[row].includes(word) || reasons?.[row].includes(word) || named[place].includes(row);
  const rows = data.rows.filter((row) => lower.every((word, place) => has(row, word, place)));
  return { rows, exact: new Set(words.length === 1 ? named[0] : []), lacking: !rows.length && genes ? words.filter((word, place) => isGene[place] && !named[place].length) : [] };
}
