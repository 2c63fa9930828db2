"use strict";
// Names come from users' files, so they only ever enter the page as text nodes.
const byId = (id) => document.getElementById(id);
const edges = JSON.parse(byId("edge-data").textContent);
const all = edges.rank.map((_, edge) => edge);
const hasProbability = edges.probability[0] !== null;
const PAGE = 25;
let shown = PAGE;

function addCell(row, tag, text, className = "") {
  return row.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function fillTable(table, chosen) {
  const columns = [
    ["Rank", (edge) => edges.rank[edge].toLocaleString("en"), "number"],
    ["Regulator", (edge) => edges.regulator[edge]],
    ["Target", (edge) => edges.target[edge]],
    ["Score", (edge) => edges.score[edge].toFixed(2), "number"],
    ...(hasProbability ? [["Probability", (edge) => edges.probability[edge].toFixed(2), "number"]] : []),
    ["Sign", (edge) => (edges.sign[edge] > 0 ? "+" : "−")],
    ["Known", (edge) => (edges.known[edge] ? "yes" : "")],
  ];
  table.replaceChildren();
  const header = table.createTHead().insertRow();
  for (const [title, , className] of columns) addCell(header, "th", title, className);
  for (const method of edges.methods) addCell(addCell(header, "th", "", "evidence"), "span", method);
  const body = table.createTBody();
  for (const edge of chosen) {
    const row = body.insertRow();
    for (const [, text, className] of columns) addCell(row, "td", text(edge), className);
    for (const permille of edges.evidence[edge]) {
      const cell = addCell(row, "td", permille >= 990 ? (permille / 10).toFixed(1) : Math.floor(permille / 10), "evidence");
      cell.style.background = `rgba(0, 114, 178, ${(-Math.log10(1 - permille / 1000) / 6).toFixed(2)})`;
    }
  }
}

function showEdges() {
  const query = byId("search").value.trim().toLowerCase();
  const matches = all.filter(
    (edge) =>
      !(byId("only-new").checked && edges.known[edge]) &&
      [edges.regulator[edge], edges.target[edge]].some((name) => name.toLowerCase().includes(query)),
  );
  fillTable(byId("edge-table"), matches.slice(0, shown));
  byId("edge-count").textContent = `${Math.min(shown, matches.length)} of ${matches.length.toLocaleString("en")}`;
  byId("more").hidden = shown >= matches.length;
}

function draw(tag, attributes, text = "") {
  const shape = document.createElementNS(byId("star").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  byId("star").append(shape);
}

function showRegulator() {
  const regulator = byId("chosen").value;
  const targets = all.filter((edge) => edges.regulator[edge] === regulator);
  const best = targets.slice(0, 20);
  byId("star").replaceChildren();
  best.forEach((edge, place) => {
    const angle = (2 * Math.PI * (place + 0.5)) / best.length;
    const [x, y] = [290 * Math.sin(angle), -205 * Math.cos(angle)];
    const stroke = edges.sign[edge] > 0 ? "#0072b2" : "#e69f00";
    const weight = hasProbability ? edges.probability[edge] : 1 - place / best.length;
    draw("line", { x2: x, y2: y, stroke, "stroke-width": 0.6 + 4 * weight, opacity: 0.7 });
    draw("circle", { cx: x, cy: y, r: 7, stroke, "stroke-width": 2, fill: edges.known[edge] ? stroke : "#fff" });
    draw("text", { x: x + (x > 0 ? 12 : -12), y: y * 1.04 + 5, "font-size": 14, "text-anchor": x > 0 ? "start" : "end" }, edges.target[edge]);
  });
  draw("ellipse", { rx: 22 + 5 * regulator.length, ry: 22, fill: "#1c2128" });
  draw("text", { y: 5, fill: "#fff", "font-size": 15, "text-anchor": "middle" }, regulator);
  fillTable(byId("target-table"), targets.slice(0, 50));
}

for (const name of [...new Set(edges.regulator)].sort()) byId("chosen").add(new Option(name, name));
byId("chosen").value = edges.regulator[0];
byId("chosen").addEventListener("change", showRegulator);
for (const id of ["search", "only-new"]) {
  byId(id).addEventListener("input", () => {
    shown = PAGE;
    showEdges();
  });
}
byId("more").addEventListener("click", () => {
  shown += 4 * PAGE;
  showEdges();
});
showEdges();
showRegulator();
