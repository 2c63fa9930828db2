// Names come from users' files, so they only ever enter the page as text nodes.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (label, onclick, className = "") => element("button", { type: "button", onclick, className }, label);
const count = (number) => number.toLocaleString("en");

// A spreadsheet would run text that starts like a formula, and a tab or a line break would shift the cells.
function inert(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^[=+\-@]/.test(value) ? `'${value}` : value;
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function asText(columns, rows) {
  const fields = columns.flatMap((column) => Object.entries(column.fields));
  const lines = [fields.map(([name]) => name), ...rows.map((row) => fields.map(([, value]) => inert(value(row))))];
  return lines.map((line) => `${line.join("\t")}\n`).join("");
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", { href, download: name }).click();
}

async function copy(text, pressed) {
  const label = pressed.textContent;
  pressed.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "The browser refused");
  setTimeout(() => (pressed.textContent = label), 1500);
}

// A column has a `heading`, what a cell will `show`, and the `fields` that it puts in a copy or a download.
function listing({ id, columns, rows, shown, describe, onShowAll }) {
  const visible = rows.slice(0, shown);
  const className = (column) => (column.number ? "number" : "");
  const headings = columns.map((column) => element("th", { className: className(column) }, column.heading));
  const body = element("tbody");
  for (const row of visible) {
    const line = body.insertRow();
    for (const column of columns) {
      const cell = line.appendChild(element("td", { className: className(column) }, column.show(row)));
      cell.dataset.heading = column.heading;
    }
  }
  const table = element("table", { hidden: !rows.length }, element("thead", {}, element("tr", {}, ...headings)), body);
  const actions = element("p", { className: "controls", hidden: !rows.length });
  if (visible.length < rows.length) actions.append(button(`Show ${count(rows.length)}`, onShowAll, "all"));
  actions.append(
    button("Copy", (event) => copy(asText(columns, visible), event.target), "copy"),
    button("Download", () => download(`${id}.tsv`, asText(columns, visible)), "download"),
  );
  return element("div", { id }, element("p", { className: "status quiet" }, describe(visible.length)), table, actions);
}
