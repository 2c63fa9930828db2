const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("page-data").textContent);
const { edges, regulators, depth } = data;
const everyEdge = [...edges.rank.keys()];
const rowOfGene = new Map(regulators.gene.map((gene, row) => [gene, row]));
const knownEdges = data.knownOfGene.reduce((sum, known) => sum + known, 0);
const FIRST_ROWS = 12;
const SUGGESTIONS = 12;

// All that the page shows follows from this. It is kept in the history, so that Back restores controls and tables alike.
let state = { query: "", onlyNew: false, order: "assay", expanded: [] };

function update(changes, isNewPage = false) {
  state = { ...state, ...changes };
  history[isNewPage ? "pushState" : "replaceState"](state, "");
  render();
}

const label = (gene) => data.symbols[gene] || data.genes[gene];
const fullName = (gene) => (data.symbols[gene] ? `${data.symbols[gene]} (${data.genes[gene]})` : data.genes[gene]);
const fixed = (value, digits) => (value === null ? "" : value.toFixed(digits));

function geneLink(gene, text = label(gene), className = "link") {
  const open = () => {
    update({ query: data.genes[gene], expanded: [] }, true);
    byId("look-up").scrollIntoView();
  };
  return Object.assign(button(text, open, className), { title: fullName(gene) });
}

function geneColumn(heading, name, geneOf) {
  const fields = { [name]: (row) => data.genes[geneOf(row)] };
  if (data.symbols.some(Boolean)) fields[`${name}_symbol`] = (row) => label(geneOf(row));
  const id = (gene) => (data.symbols[gene] ? [" ", element("small", { className: "quiet" }, data.genes[gene])] : []);
  return { heading, fields, show: (row) => element("span", {}, geneLink(geneOf(row)), ...id(geneOf(row))) };
}

const textColumn = (heading, name, value) => ({ heading, fields: { [name]: value }, show: value });

function numberColumn(heading, name, values, digits) {
  return { heading, number: true, fields: { [name]: (row) => values[row] }, show: (row) => fixed(values[row], digits) };
}

function rankBySource(edge) {
  const start = edge * data.layers.length;
  return data.layers.map((layer, position) => {
    const level = data.levels.characters.indexOf(data.evidence[start + position]) - 2;
    if (level < 0) return `${layer}: ${level === -1 ? "no score" : "not measured"}`;
    const share = Number((100 * 10 ** (-level / data.levels.aDecade)).toPrecision(2));
    return `${layer}: ${share > 50 ? "lower half" : `top ${share}%`}`;
  });
}

function toggleSources(edge, line) {
  if (line.nextSibling?.className === "sources") return line.nextSibling.remove();
  const cell = element("td", { colSpan: line.cells.length }, rankBySource(edge).join(" · "));
  line.after(element("tr", { className: "sources" }, cell));
}

function knownWord(edge) {
  if (edges.known[edge]) return "yes";
  return regulators.assayed[edges.row[edge]] ? "not found" : "not assayed";
}

const edgeColumns = [
  { ...numberColumn("Rank", "rank", edges.rank), show: (edge) => count(edges.rank[edge]) },
  geneColumn("Regulator", "regulator", (edge) => regulators.gene[edges.row[edge]]),
  geneColumn("Target", "target", (edge) => edges.target[edge]),
  {
    ...numberColumn("Score", "score", edges.score),
    show: (edge) => button(fixed(edges.score[edge], 2), (event) => toggleSources(edge, event.target.closest("tr")), "link"),
  },
  edges.probability && numberColumn("Probability", "probability", edges.probability, 2),
  numberColumn("Specific", "specific", edges.specific, 1),
  { ...numberColumn("Sign", "sign", edges.sign), show: (edge) => (edges.sign[edge] > 0 ? "+" : "−") },
  edges.stability && numberColumn("Stability", "stability", edges.stability, 2),
  knownEdges && textColumn("Known", "known", knownWord),
  textColumn("Support", "support", (edge) => data.supports[edges.support[edge]]),
].filter(Boolean);

const regulatorColumns = [
  geneColumn("Regulator", "regulator", (row) => regulators.gene[row]),
  textColumn("Acts as", "mode", (row) => regulators.mode[row] || "no regulon"),
  knownEdges && numberColumn("Known targets", "known_targets", regulators.known_targets, 0),
  numberColumn("New targets", "new_targets", regulators.new_targets, 0),
  {
    ...numberColumn("Hub score", "hub_score", regulators.hub_score),
    show: (row) => `${regulators.hub[row] ? "★ " : ""}${fixed(regulators.hub_score[row], 1)}`,
  },
  edges.probability && numberColumn("Held-out accuracy", "held_out_auprc_ratio", regulators.held_out_auprc_ratio, 1),
  edges.probability && numberColumn("Expected", "expected_new_edges", regulators.expected_new_edges, 1),
  numberColumn("Assay next", "assay_rank", regulators.assay_rank.map((rank, row) => (regulators.new_targets[row] ? rank : null)), 0),
].filter(Boolean);

function expandable(options) {
  const shown = state.expanded.includes(options.id) ? Infinity : FIRST_ROWS;
  return listing({ ...options, shown, onShowAll: () => update({ expanded: [...state.expanded, options.id] }) });
}

// Beyond `most`, the page holds only some of these edges, and a list of them would have gaps.
function edgeListing(id, belongs, most, pairs, known, noun) {
  const rows = everyEdge.filter((edge) => belongs(edge) && !(state.onlyNew && edges.known[edge])).slice(0, most);
  const total = pairs - (state.onlyNew ? known : 0);
  const what = `${count(total)} ${noun}${state.onlyNew ? " that are not known" : ""}`;
  const describe = (shown) =>
    shown < total ? `The best ${count(shown)} of ${what}. This list is partial; network.tsv has them all.` : `All ${what}.`;
  return expandable({ id, columns: edgeColumns, rows, describe });
}

function regulonDiagram(row) {
  const size = regulators.known_targets[row] + regulators.new_targets[row];
  if (!size) return element("p", {}, "It has no regulon: nothing in the data singles out its targets.");
  const targets = data.regulons[row].map((signed) => {
    const gene = Math.abs(signed) - 1;
    return geneLink(gene, `${signed > 0 ? "→" : "⊣"} ${label(gene)}`, signed > 0 ? "activated" : "repressed");
  });
  if (targets.length < size) targets.push(element("span", { className: "quiet" }, `and ${count(size - targets.length)} more`));
  const regulator = element("b", {}, label(regulators.gene[row]));
  return element("div", { className: "regulon" }, regulator, element("div", {}, ...targets));
}

function geneView(gene) {
  const row = rowOfGene.get(gene);
  const isRegulator = row !== undefined;
  const isTarget = gene < data.expressed;
  const parts = [];
  if (isRegulator) {
    const own = (edge) => edges.row[edge] === row;
    parts.push(
      element("h3", {}, `Targets of ${fullName(gene)}`),
      regulonDiagram(row),
      edgeListing("targets", own, depth.of_regulator, data.expressed - isTarget, regulators.known_targets[row], "candidate targets"),
    );
  }
  parts.push(element("h3", {}, `Regulators of ${fullName(gene)}`));
  if (!isTarget) return [...parts, element("p", {}, "It has no expression in these data, so nothing is predicted to regulate it.")];
  const own = (edge) => edges.target[edge] === gene;
  const candidates = regulators.gene.length - isRegulator;
  return [...parts, edgeListing("its-regulators", own, depth.of_gene, candidates, data.knownOfGene[gene], "candidate regulators")];
}

// The genes of the first of these ways of matching that finds any.
function genesMeant(query) {
  const lower = query.toLowerCase();
  const ways = [
    (gene) => data.genes[gene] === query,
    (gene) => data.symbols[gene] === query,
    (gene) => [data.genes[gene], data.symbols[gene]].some((name) => name.toLowerCase() === lower),
    (gene) => [data.genes[gene], data.symbols[gene]].some((name) => name.toLowerCase().includes(lower)),
  ];
  for (const matches of ways) {
    const genes = [...data.genes.keys()].filter(matches);
    if (genes.length) return genes;
  }
  return [];
}

function lookUp(query) {
  if (!query) return [edgeListing("top-edges", () => true, depth.overall, data.pairs, knownEdges, "pairs")];
  const genes = genesMeant(query);
  if (genes.length === 1) return geneView(genes[0]);
  if (!genes.length) {
    const text = `No gene of the network is named “${query}”. The data checks say which genes were left out.`;
    return [element("p", { className: "warning" }, text)];
  }
  const links = genes.slice(0, SUGGESTIONS).map((gene) => geneLink(gene, fullName(gene), ""));
  const text = `${count(genes.length)} genes match${genes.length > SUGGESTIONS ? ", among them" : ""}:`;
  return [element("p", {}, text), element("p", { className: "controls" }, ...links)];
}

function regulatorListing() {
  const orders = {
    assay: (a, b) => regulators.assay_rank[a] - regulators.assay_rank[b],
    hub: (a, b) => regulators.hub_score[b] - regulators.hub_score[a],
    name: (a, b) => label(regulators.gene[a]).localeCompare(label(regulators.gene[b])),
  };
  const rows = [...regulators.gene.keys()].sort(orders[state.order]);
  const describe = (shown) => `${count(shown)} of ${count(rows.length)} regulators, as in regulators.tsv.`;
  return expandable({ id: "regulator-table", columns: regulatorColumns, rows, describe });
}

function render() {
  if (byId("search").value !== state.query) byId("search").value = state.query;
  byId("only-new").checked = state.onlyNew;
  byId("order").value = state.order;
  byId("found").replaceChildren(...lookUp(state.query.trim()));
  byId("regulator-list").replaceChildren(regulatorListing());
}

// A link in the menu makes an entry of the history without a state, which then takes the present one.
const restore = () => update(history.state ?? {});
addEventListener("pageshow", restore);
addEventListener("popstate", restore);
byId("search").oninput = (event) => update({ query: event.target.value, expanded: [] });
byId("only-new").onchange = (event) => update({ onlyNew: event.target.checked });
byId("order").onchange = (event) => update({ order: event.target.value });
byId("copy-paragraph").onclick = (event) => copy(byId("paragraph").textContent, event.target);

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const part of folded) part.open = true;
});
addEventListener("afterprint", () => folded.forEach((part) => (part.open = false)));
