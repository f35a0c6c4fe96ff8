// Tables that sort, filter and turn pages, so that any number of rows is quick.

const PAGE_ROWS = 15;

/** A column that sorts by `value(row)`, and shows `show(value, row)`. */
const textColumn = (name, value, show = String) => ({ name, value, show });
const numberColumn = (name, value, show = (figure) => number(figure)) => ({
  name,
  value,
  show,
  numeric: true,
});

function cell(kind, column, content) {
  const node = el(column.numeric ? `${kind}.number` : kind, content);
  if (typeof content === "string" && content.length > 40) node.title = content;
  return node;
}

function tableRow(columns, row, marked) {
  const cells = columns.map((column) => {
    const value = column.value(row);
    return cell("td", column, value == null ? "–" : column.show(value, row));
  });
  return el(marked ? "tr.marked" : "tr", cells);
}

function fixedTable(columns, rows) {
  const head = el(
    "thead",
    el(
      "tr",
      columns.map((column) => cell("th", column, column.name)),
    ),
  );
  return el(
    "div.scroll",
    el(
      "table",
      head,
      el(
        "tbody",
        rows.map((row) => tableRow(columns, row)),
      ),
    ),
  );
}

/** A card with a table, sorted at first by column number `by`. Missing values always come last. */
function sortableTable(
  title,
  columns,
  rows,
  { by, descending = true, marked = () => false, note },
) {
  const collator = new Intl.Collator("en", { numeric: true });
  const heads = columns.map((column, index) =>
    cell(
      "th",
      column,
      button(column.name, () => sortBy(index)),
    ),
  );
  const body = el("tbody");
  const place = el("span.note");
  const back = button("Previous", () => show(page - 1));
  const next = button("Next", () => show(page + 1));
  const filter = Object.assign(el("input"), {
    type: "search",
    placeholder: "Filter",
    ariaLabel: "Filter",
    oninput: arrange,
  });
  let shown = rows;
  let page = 0;

  function sortBy(index) {
    descending = index === by ? !descending : false;
    by = index;
    arrange();
  }

  function arrange() {
    const wanted = filter.value.toLowerCase();
    const matches = (row) =>
      columns.some((column) =>
        String(column.value(row) ?? "")
          .toLowerCase()
          .includes(wanted),
      );
    const { value, numeric } = columns[by];
    const order = numeric ? (a, b) => a - b : collator.compare;
    shown = (wanted ? rows.filter(matches) : [...rows]).sort((first, second) => {
      const [a, b] = [value(first), value(second)];
      if (a == null || b == null) return (a == null) - (b == null);
      return descending ? order(b, a) : order(a, b);
    });
    heads.forEach(
      (head, index) =>
        (head.ariaSort = index !== by ? null : descending ? "descending" : "ascending"),
    );
    show(0);
  }

  function show(wanted) {
    page = wanted;
    const from = page * PAGE_ROWS;
    const visible = shown.slice(from, from + PAGE_ROWS);
    body.replaceChildren(...visible.map((row) => tableRow(columns, row, marked(row))));
    place.textContent = shown.length
      ? `${from + 1} to ${from + visible.length} of ${number(shown.length)}`
      : "No rows";
    back.disabled = page === 0;
    next.disabled = from + PAGE_ROWS >= shown.length;
  }

  arrange();
  const long = rows.length > PAGE_ROWS;
  return el(
    "div.card.wide",
    el("div.heading", el("h3", title), long && filter),
    el("div.scroll", el("table", el("thead", el("tr", heads)), body)),
    el("div.heading", el("p.note", note), long && el("div.pages", place, back, next)),
  );
}

/** For rows that have the keys of a bill. */
const costColumns = () => [
  numberColumn("time", (row) => row.seconds, time),
  numberColumn("energy", (row) => row.energy_wh, energy),
  numberColumn("CO₂e", (row) => row.co2e_g, carbon),
  textColumn(
    "source",
    (row) => row.source,
    (source) => tag(source),
  ),
];
