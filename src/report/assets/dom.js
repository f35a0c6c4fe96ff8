// Elements and figures in words. Text reaches the page only as text nodes.

/** An element. `tag` may carry classes, as in "p.note". Children that are false are left out. */
function el(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const button = (label, onclick) => Object.assign(el("button", label), { type: "button", onclick });
const link = (id, label) => Object.assign(el("a", label), { href: `#${id}`, title: label });
const tag = (word, kind = word) => el(`span.tag.${kind.replace(/\W/g, "") || "plain"}`, word);
const cautions = (notes) =>
  notes.length > 0 &&
  el(
    "ul.cautions",
    notes.map((note) =>
      el(
        "li",
        note.split(/`([^`]*)`/).map((part, i) => (i % 2 ? el("code", part) : part)),
      ),
    ),
  );
const card = (title, ...children) => el("div.card", el("div.heading", el("h3", title)), children);

function tile(label, figure, note, badge) {
  return el(
    "div.card",
    el("div.heading", el("p.eyebrow", label), badge),
    el("strong", figure),
    el("p.note", note),
  );
}

const distinct = (items) => [...new Set(items)];
const present = (values) => values.filter((value) => value != null);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const GROUPED = new Intl.NumberFormat("en");
const count = (n, one, many = `${one}s`) => `${GROUPED.format(n)} ${n === 1 ? one : many}`;

/** To `digits` significant digits, and a dash for none. */
function number(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1e9 || (size > 0 && size < 1e-4))
    return value.toExponential(digits - 1).replace(/\.?0+e/, "e");
  if (size >= 1000) return GROUPED.format(Math.round(value));
  return String(Number(value.toPrecision(digits)));
}

const signed = (text) => (text.startsWith("-") ? `−${text.slice(1)}` : `+${text}`);
const percent = (share) => `${number(share * 100, 3)}%`;

const UNITS = {
  energy: [
    [1e-6, "µWh"],
    [1e-3, "mWh"],
    [1, "Wh"],
    [1e3, "kWh"],
  ],
  carbon: [
    [1e-6, "µg"],
    [1e-3, "mg"],
    [1, "g"],
    [1e3, "kg"],
  ],
  time: [
    [1e-3, "ms"],
    [1, "s"],
    [60, "min"],
    [3600, "h"],
  ],
};

/** The unit that suits `most`, which is in Wh, grams or seconds. `of` converts to it. */
function unitFor(kind, most) {
  const [size, name] = UNITS[kind].findLast(([size]) => most >= size * 0.9995) ?? UNITS[kind][0];
  return { name, of: (value) => (value == null ? null : value / size) };
}

function amount(kind, value) {
  if (!Number.isFinite(value)) return "–";
  const unit = unitFor(kind, value);
  return `${number(unit.of(value), 3)} ${unit.name}`;
}

const energy = (wh) => amount("energy", wh);
const carbon = (grams) => amount("carbon", grams);
const time = (seconds) => amount("time", seconds);

function billTiles(bill, names = ["Energy", "CO₂e", "Time"]) {
  const [low, high] = bill.energy_range_wh;
  const range =
    bill.source === "measured" ? "before PUE" : `plausibly ${energy(low)} to ${energy(high)}`;
  return [
    tile(names[0], energy(bill.energy_wh), range, tag(bill.source)),
    tile(names[1], carbon(bill.co2e_g), bill.grid),
    tile(names[2], time(bill.seconds), `${time(bill.cpu_seconds)} of CPU time`),
  ];
}
