// A measured run: its power over time, by component and by span.

const COMPONENTS = [
  ["cpu", "CPU", BLUE],
  ["memory", "memory", "#56b4e9"],
  ["gpu", "GPU", GREEN],
  ["tpu", "TPU", AMBER],
];
const MOST_SPAN_ROWS = 12;

const spanName = (span) => "› ".repeat(span.depth) + span.name;

/** The names of spans that used the most energy, in the order of their first start. */
function leadingSpans(run) {
  const leading = run.span_totals
    .toSorted((a, b) => b.energy_wh - a.energy_wh)
    .slice(0, MOST_SPAN_ROWS);
  return run.span_totals.filter((span) => leading.includes(span));
}

/** The trace, with its last stretch joined to the one before if it is too brief to have a power. */
function steadyTrace(trace) {
  const { seconds } = trace;
  if (seconds.length < 2 || seconds.at(-1) > seconds.at(-2) / 4) return trace;
  const joined = (values) => [...values.slice(0, -2), sum(values.slice(-2))];
  return Object.fromEntries(Object.entries(trace).map(([key, values]) => [key, joined(values)]));
}

/** Stacked here, because Plotly's own stacking cannot have two points at one time. */
function powerTraces(run, unit) {
  const trace = steadyTrace(run.trace);
  let end = 0;
  const edges = trace.seconds.flatMap((length) => [end, (end += length)]).map(unit.of);
  let stacked = edges.map(() => 0);
  return COMPONENTS.filter(([key]) => trace[key]).map(([key, name, color], index) => {
    const watts = trace.seconds.flatMap((length, i) =>
      Array(2).fill(length > 0 ? trace[key][i] / length : 0),
    );
    stacked = stacked.map((below, i) => below + watts[i]);
    return {
      x: edges,
      y: stacked,
      name: `${name} (${run.bill.components[key].source})`,
      mode: "lines",
      fill: index === 0 ? "tozeroy" : "tonexty",
      fillcolor: faded(color, index === 0 ? 0.65 : 0.4),
      line: { color, width: 1.2 },
      text: watts.map((value) => `${name}: ${number(value, 3)} W`),
      hoverinfo: "text",
    };
  });
}

function powerFigure(run) {
  const rows = leadingSpans(run).map(spanName);
  const lanes = rows.length ? rows.length * 22 + 10 : 0;
  const height = 270 + lanes;
  const notes = [
    run.trace.seconds.length > 1
      ? "The job's own share of each component, stacked."
      : "This run has one reading only, so its mean power is shown.",
    sum(COMPONENTS.flatMap(([key]) => run.trace[key] ?? [])) < run.bill.energy_wh * 3600 * 0.9 &&
      "Work that other machines metered is not in it.",
    run.spans.length > 0 && "Its spans are below.",
    (run.spans.length < run.span_count || rows.length < run.span_totals.length) &&
      `Of ${count(run.span_count, "span")}, the largest are drawn.`,
  ];
  return figure(
    "Power over time",
    notes.filter(Boolean).join(" "),
    () => {
      const unit = unitFor("time", run.bill.seconds / 3);
      const spans = run.spans.filter((span) => rows.includes(spanName(span)));
      const split = lanes / (height - 70);
      const bars = {
        type: "bar",
        orientation: "h",
        yaxis: "y2",
        y: spans.map((span) => rows.indexOf(spanName(span))),
        base: spans.map((span) => unit.of(span.start)),
        x: spans.map((span) => unit.of(span.seconds)),
        width: 0.7,
        marker: { color: "#6d7c76", line: { color: "#fff", width: spans.length > 200 ? 0 : 0.6 } },
        hovertext: spans.map(
          (span) => `${plain(span.name)}<br>${energy(span.energy_wh)} in ${time(span.seconds)}`,
        ),
        hoverinfo: "text",
        showlegend: false,
      };
      const layout = {
        xaxis: axis(`time (${unit.name})`, { anchor: lanes ? "y2" : "y", rangemode: "tozero" }),
        yaxis: axis("power (W)", { rangemode: "tozero", domain: [lanes ? split + 0.05 : 0, 1] }),
        barmode: "overlay",
        showlegend: true,
      };
      if (lanes) layout.yaxis2 = rowAxis(rows, { domain: [0, split] });
      return { traces: [...powerTraces(run, unit), ...(lanes ? [bars] : [])], layout };
    },
    { wide: true, height },
  );
}

function spanFigure(run) {
  const spans = leadingSpans(run);
  return figure(
    "Energy by span",
    "Spans of one name are added up. One marked › lies within another, which includes it.",
    () => {
      const unit = unitFor("energy", largest(spans.map((span) => span.energy_wh)));
      const traces = COMPONENTS.filter(([key]) => spans.some((span) => span.joules[key])).map(
        ([key, name, color]) => ({
          type: "bar",
          orientation: "h",
          name,
          y: spans.map((_, index) => index),
          x: spans.map((span) => unit.of((span.joules[key] ?? 0) / 3600)),
          width: 0.65,
          marker: { color },
          hovertemplate: `${name}: %{x:.3g} ${unit.name}<extra></extra>`,
        }),
      );
      const xaxis = axis(`${run.bill.source} energy (${unit.name})`);
      return {
        traces,
        layout: { barmode: "stack", showlegend: true, xaxis, yaxis: rowAxis(spans.map(spanName)) },
      };
    },
    { wide: true, height: 100 + 28 * spans.length },
  );
}

function runView(run) {
  const { bill } = run;
  const parts = COMPONENTS.filter(([key]) => bill.components[key].energy_wh > 0);
  const shares = parts.map(
    ([key, name]) =>
      `${name} ${Math.round((bill.components[key].energy_wh / bill.energy_wh) * 100)}%`,
  );
  const columns = [
    textColumn("span", spanName),
    numberColumn("count", (span) => span.count),
    ...costColumns(),
  ];
  return {
    tags: [tag(run.kind, "plain"), tag(run.state), el("span.note", run.started)],
    body: [
      el(
        "div.tiles",
        billTiles(bill),
        tile(
          "Mean power",
          `${number((bill.energy_wh * 3600) / bill.seconds, 3)} W`,
          shares.join(", "),
        ),
      ),
      cautions(bill.notes),
      grid(
        powerFigure(run),
        run.span_count > 0 && [
          spanFigure(run),
          sortableTable("Spans", columns, run.span_totals, { by: 3 }),
        ],
      ),
    ],
  };
}
