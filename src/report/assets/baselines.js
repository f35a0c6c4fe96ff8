// All finished simulations side by side: data sets, and settings, against their baselines.

const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "x", "star"];

/** What sets each simulation apart from the others, in words. */
function describeDifferences(simulations, traits) {
  const differing = traits.filter((trait) => distinct(simulations.map(trait)).length > 1);
  return (simulation) =>
    differing
      .map((trait) => trait(simulation))
      .filter(Boolean)
      .join(", ");
}

/** Adds `set`, which is equal where the full arm is, and `setting` with its `marker`. */
function placeSimulations(simulations) {
  const recipes = distinct(simulations.map((one) => one.recipe));
  const setting = (one) => {
    const traits = describeDifferences(
      simulations.filter((other) => other.recipe === one.recipe),
      [
        (other) => other.strategy,
        (other) => other.step && `step ${other.step}`,
        (other) => (other.pool_share ?? 1) < 1 && `pool ${percent(other.pool_share)}`,
        (other) => other.int8 && "int8",
      ],
    )(one);
    return traits && recipes.length > 1 ? `${one.recipe}: ${traits}` : traits || one.recipe;
  };
  const settings = distinct(simulations.map(setting));
  return simulations
    .toSorted((a, b) => a.pool - b.pool)
    .map((one) => {
      const alike = simulations.filter((other) => other.data === one.data);
      const detail = describeDifferences(alike, [
        (other) => other.model,
        (other) => count(other.pool, "row"),
      ])(one);
      const index = settings.indexOf(setting(one));
      return {
        ...one,
        set: detail ? `${one.data} (${detail})` : one.data,
        lines: [one.data, ...detail.split(", ").filter(Boolean)],
        setting: setting(one),
        marker: {
          color: colour(index),
          symbol: SYMBOLS[index % SYMBOLS.length],
          size: 11,
          line: { color: "#fff", width: 1 },
        },
      };
    });
}

/** A trace for each setting. `point` gives a simulation's x and y. */
function settingTraces(simulations, point) {
  return [...Map.groupBy(simulations, (one) => one.setting)].map(([name, members]) => ({
    name: label(name, 48),
    x: members.map((one) => point(one)[0]),
    y: members.map((one) => point(one)[1]),
    text: members.map((one) => `${label(one.name, 48)}: ${number(point(one)[1], 3)}`),
    hoverinfo: "text",
    mode: "markers",
    marker: members[0].marker,
  }));
}

/** A range that holds all of `values` with some room. */
function around(values) {
  const margin = (largest(values) - smallest(values)) * 0.15 || 0.01;
  return [smallest(values) - margin, largest(values) + margin];
}

/** Many settings or data sets need a whole row, with the legend beside the chart. */
function roomFor(simulations) {
  const many = (key) => distinct(simulations.map((one) => one[key])).length;
  const wide = many("setting") > 2 || many("set") > 4;
  return {
    wide,
    height: Math.max(280, 22 * many("setting")),
    legend: wide ? { x: 1.02, y: 1 } : LAYOUT.legend,
  };
}

function acrossSetsFigure(simulations, title, caption, axisTitle, level, value) {
  return figure(
    title,
    caption,
    () => {
      const sets = distinct(simulations.map((one) => one.set));
      const place = (one) => {
        const beside = simulations.filter((other) => other.set === one.set);
        return sets.indexOf(one.set) + ((beside.indexOf(one) + 0.5) / beside.length - 0.5) * 0.6;
      };
      const traces = settingTraces(simulations, (one) => [place(one), value(one.arms)]);
      const range = around([0, level, ...traces.flatMap((trace) => trace.y)]);
      if (level > 0) range[0] = -range[1] / 30;
      return {
        traces,
        layout: {
          xaxis: namedAxis(sets, {
            ticktext: sets.map((set) =>
              simulations
                .find((one) => one.set === set)
                .lines.map((line) => label(line, 18))
                .join("<br>"),
            ),
          }),
          yaxis: axis(axisTitle, { range }),
          shapes: [rule("y", level)],
          showlegend: true,
          legend: roomFor(simulations).legend,
        },
      };
    },
    roomFor(simulations),
  );
}

function settingsFigure(set, simulations, key, name) {
  const { full } = simulations[0].arms;
  const caption =
    "The dashed lines are the full arm. In the shaded corner, active learning would both score more and emit less.";
  return figure(
    `Settings against the full baseline: ${set}`,
    caption,
    () => {
      const most = largest([full.co2e_g, ...simulations.map((one) => one.arms.active.co2e_g)]);
      const unit = unitFor("carbon", most);
      const traces = settingTraces(simulations, ({ arms }) => [
        unit.of(arms.active.co2e_g),
        arms.active[key],
      ]);
      const range = around([full[key], ...traces.flatMap((trace) => trace.y)]);
      const corner = {
        type: "rect",
        x0: 0,
        x1: unit.of(full.co2e_g),
        y0: full[key],
        y1: range[1],
        fillcolor: faded(GREEN, 0.1),
        line: { width: 0 },
        layer: "below",
      };
      return {
        traces,
        layout: {
          xaxis: axis(`CO₂e (${unit.name}; ${full.source})`, {
            range: [0, unit.of(most) * 1.12 || 1],
          }),
          yaxis: axis(name, { range }),
          shapes: [corner, rule("x", unit.of(full.co2e_g)), rule("y", full[key])],
          showlegend: true,
          legend: roomFor(simulations).legend,
        },
      };
    },
    roomFor(simulations),
  );
}

function baselineFigures(simulations, key, name) {
  const across = (...rest) => acrossSetsFigure(simulations, ...rest);
  const order = "Data sets are in order of size.";
  const ratio =
    (part) =>
    ({ active, full }) =>
      active[part] / full.energy_wh;
  return grid(
    across(
      "Against the full baseline",
      `Above the line, active learning scored more. ${order}`,
      `difference in ${name}`,
      0,
      ({ active, full }) => active[key] - full[key],
    ),
    across(
      "Against the random baseline",
      "At the same number of labels.",
      `difference in ${name}`,
      0,
      ({ active, random }) => active[key] - random[key],
    ),
    across(
      "Emissions of training",
      "Summed over all rounds. The dashed line is one training on all labels.",
      "times the full arm's",
      1,
      ratio("train_wh"),
    ),
    across(
      "Emissions of querying",
      "Summed over all rounds. The dashed line is one training on all labels.",
      "times the full arm's",
      1,
      ratio("query_wh"),
    ),
    [...Map.groupBy(simulations, (one) => one.set)].map(([set, members]) =>
      settingsFigure(set, members, key, name),
    ),
  );
}

function baselinesView({ simulations }) {
  const scores = [
    ["f1", "macro F1"],
    ["weighted_f1", "weighted F1"],
  ];
  return {
    tags: [tag(count(simulations.length, "simulation"), "plain")],
    body: switcher(
      scores.map(([key, name]) => [name, () => baselineFigures(simulations, key, name)]),
    ),
  };
}

/** With a section for all finished simulations: before them, or after a single one. */
function withBaselines(sections) {
  const finished = sections.filter((section) => section.type === "simulation" && section.finished);
  if (finished.length === 0) return sections;
  const first = sections.findIndex((section) => section.type === "simulation");
  const section = {
    type: "baselines",
    name: "Against the baselines",
    simulations: placeSimulations(finished),
  };
  return sections.toSpliced(
    finished.length > 1 ? first : sections.indexOf(finished[0]) + 1,
    0,
    section,
  );
}
