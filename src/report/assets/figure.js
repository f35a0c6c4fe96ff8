// Charts. Only Plotly's SVG traces are used, never WebGL, so that an export is all vectors.

// Okabe and Ito's colours, which stay apart for colour-blind readers, and three more.
const BLUE = "#0072b2",
  GREEN = "#009e73",
  RED = "#d55e00",
  AMBER = "#e69f00",
  GREY = "#97a39e";
const PALETTE = [BLUE, AMBER, GREEN, "#cc79a7", "#56b4e9", RED, "#6f5bb5", "#8a6d3b", "#4c5854"];
const INK = "#1b2622";
const colour = (index) => PALETTE[index % PALETTE.length];
const faded = (hex, alpha) =>
  `rgba(${hex.match(/\w\w/g).map((pair) => parseInt(pair, 16))},${alpha})`;

/** Plotly reads labels as markup, so users' text must pass through this. */
const plain = (text) =>
  String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function label(text, most = 24) {
  const letters = [...String(text)];
  if (letters.length <= most) return plain(text);
  const half = Math.floor(most / 2);
  return plain(`${letters.slice(0, half).join("")}…${letters.slice(1 - half).join("")}`);
}

const axis = (title, more) => ({
  title: { text: title, standoff: 8, font: { size: 12.5 } },
  automargin: true,
  gridcolor: "#edf1ef",
  linecolor: "#c5cfca",
  showline: true,
  zeroline: false,
  exponentformat: "power",
  ...more,
});

/** An axis with `names` at 0, 1, 2 and so on, which Plotly then cannot take for numbers or dates. */
const namedAxis = (names, more) =>
  axis("", {
    title: null,
    type: "linear",
    tickvals: names.map((_, index) => index),
    ticktext: names.map((name) => label(name, 32)),
    ticklabeloverflow: "allow",
    range: [-0.6, names.length - 0.4],
    ticklabelstandoff: 5,
    showgrid: false,
    fixedrange: true,
    ...more,
  });

/** The same for a vertical axis, with the first name at the top. */
const rowAxis = (names, more) => namedAxis(names, { range: [names.length - 0.4, -0.6], ...more });

/** Logarithmic where the values span more than a factor of `most`. */
function costAxis(title, values, most = 30) {
  const above = values.filter((value) => value > 0);
  const span = largest(above) / smallest(above);
  if (!(span > most)) return axis(title, { rangemode: "tozero" });
  const tickvals = [];
  for (
    let power = Math.floor(Math.log10(smallest(above)));
    10 ** power < largest(above) * 10;
    power++
  ) {
    tickvals.push(...(span > 500 ? [1] : [1, 3]).map((digit) => digit * 10 ** power));
  }
  return axis(title, { type: "log", tickvals, ticktext: tickvals.map((value) => number(value)) });
}

/** A dashed line across the chart, at `at` on the axis "x" or "y". */
function rule(on, at, color = GREY) {
  const other = on === "x" ? "y" : "x";
  return {
    type: "line",
    [`${on}0`]: at,
    [`${on}1`]: at,
    [`${other}0`]: 0,
    [`${other}1`]: 1,
    [`${other}ref`]: "paper",
    line: { color, width: 1.2, dash: "dash" },
  };
}

const LAYOUT = {
  font: { family: "system-ui, Helvetica, Arial, sans-serif", size: 12, color: "#44514c" },
  margin: { l: 12, r: 16, t: 12, b: 12 },
  paper_bgcolor: "#fff",
  plot_bgcolor: "#fff",
  hovermode: "closest",
  hoverlabel: {
    bgcolor: "#fff",
    bordercolor: "#c5cfca",
    align: "left",
    font: { color: INK, size: 12 },
  },
  legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
};
const CONFIG = { displayModeBar: false, responsive: true, showTips: false };

/** What draws each chart that is not drawn yet. One is drawn as it comes near the window. */
const undrawn = new Map();
const nearby = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && draw(entry.target)),
  { rootMargin: "400px" },
);

function draw(chart) {
  const job = undrawn.get(chart);
  undrawn.delete(chart);
  nearby.unobserve(chart);
  if (chart.isConnected) job?.();
}

/** Draws the next `most` charts one by one, letting the page answer in between. */
function drawAhead(most) {
  const [next] = undrawn.keys();
  if (!next || most === 0) return document.body.setAttribute("data-ready", "");
  setTimeout(() => {
    draw(next);
    drawAhead(most - 1);
  });
}

addEventListener("beforeprint", () => [...undrawn.keys()].forEach(draw));

function saveSvg(chart, title) {
  draw(chart);
  const filename = title
    .toLowerCase()
    .replaceAll("₂", "2")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 80);
  Plotly.downloadImage(chart, {
    format: "svg",
    filename,
    width: chart.clientWidth,
    height: chart.clientHeight,
  });
}

/** A card with a chart. `make` gives its `traces` and `layout`, and may give `drawn(chart)`. */
function figure(title, caption, make, { wide = false, height = 290 } = {}) {
  const chart = el("div.chart");
  chart.style.height = `${height}px`;
  chart.setAttribute("role", "img");
  chart.setAttribute("aria-label", title);
  undrawn.set(chart, () => {
    const { traces, layout, drawn } = make();
    Plotly.newPlot(chart, traces, { ...structuredClone(LAYOUT), ...layout }, CONFIG).then(drawn);
  });
  nearby.observe(chart);
  const save = Object.assign(
    button("SVG", () => saveSvg(chart, title)),
    { title: "Save this chart as SVG" },
  );
  return el(
    wide ? "figure.card.wide" : "figure.card",
    el("div.heading", el("h3", title), save),
    chart,
    el("figcaption.note", caption),
  );
}

/** Two figures a row. One that would be left alone in its row takes all of it. */
function grid(...cards) {
  const node = el("div.grid", cards);
  let alone = null;
  for (const child of node.children) {
    if (child.matches(".wide")) alone?.classList.add("wide");
    alone = alone || child.matches(".wide") ? null : child;
  }
  alone?.classList.add("wide");
  return node;
}

/** Buttons that choose which of `views`, each a name and a function, is shown below them. */
function switcher(views) {
  const shown = el("div");
  const choices = views.map(([name], index) => button(name, () => show(index)));
  function show(index) {
    choices.forEach((choice, i) => (choice.ariaPressed = String(i === index)));
    shown.querySelectorAll(".js-plotly-plot").forEach((chart) => Plotly.purge(chart));
    shown.replaceChildren(el("div", views[index][1]()));
  }
  show(0);
  return [el("div.chips", choices), shown];
}
