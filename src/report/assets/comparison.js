// A comparison: the groups' costs and scores, study by study and trial by trial.

const MOST_DOTS = 700;
const ALGORITHMS = ["asha", "bohb", "hyperband", "hb", "pbt", "auto", "random", "grid"];

/** Gives each sample its group. A file's algorithm and goal are those that its name mentions. */
function samplesOf(comparison) {
  return comparison.groups.flatMap((group) =>
    group.samples.map((sample) => {
      const words = `${sample.name} ${group.name}`.toLowerCase().split(/[^a-z]+/);
      const mentioned = (names) => words.find((word) => names.includes(word));
      return { goal: mentioned(Object.keys(GOALS)), algorithm: mentioned(ALGORITHMS), ...sample, group: group.name };
    }),
  );
}

/** By its goal where the groups differ in theirs, and else by its place. */
function groupColours(samples) {
  const groups = [...Map.groupBy(samples, (sample) => sample.group)];
  const goals = groups.map(([, members]) => distinct(members.map((sample) => sample.goal)));
  const byGoal = goals.every((own) => own.length === 1 && own[0]) && distinct(goals.flat()).length === groups.length;
  return new Map(groups.map(([name], i) => [name, byGoal ? GOALS[goals[i][0]] : i === 0 ? "#6d7c76" : colour(i - 1)]));
}

/** How to show a column: its name, its axis' title, and its values in that axis' unit. */
function measureOf(comparison, column, values) {
  const kind = { energy_wh: "energy", co2e_g: "carbon" }[column];
  if (!kind || column === comparison.score) return { name: column, title: label(column), of: (value) => value };
  const unit = unitFor(kind, largest(present(values)));
  const name = kind === "energy" ? "energy" : "CO₂e";
  const source = distinct(comparison.groups.map((group) => group.source ?? "as given")).join(", ");
  return { name, title: `${name} (${unit.name}; ${source})`, of: unit.of, cost: true };
}

const testText = (test) => (test?.p == null ? "" : `${test.test} = ${Number(test.statistic.toFixed(3))}, p = ${number(test.p, 3)}`);

/** Boxes of the trials, one for each `place` on the axis and each `series` within it. */
function boxFigure(comparison, column, samples, { by, place, series, colourOf, test }) {
  const measure = measureOf(comparison, column, samples.flatMap((sample) => sample.trials[column]));
  const caption = `Median, quartiles and whiskers; the dashed line is the mean. ${testText(test)}`;
  return figure(`${measure.cost ? measure.name.replace(/^e/, "E") : measure.name} per trial, ${by}`, caption, () => {
    const places = distinct(samples.map(place));
    const beside = place !== series;
    const dots = sum(samples.map((sample) => sample.trials[column].length)) <= MOST_DOTS;
    const traces = [...Map.groupBy(samples, series)].map(([name, members]) => ({
      type: "box",
      name: label(name),
      x: members.flatMap((sample) => present(sample.trials[column]).map(() => places.indexOf(place(sample)))),
      y: members.flatMap((sample) => present(sample.trials[column]).map(measure.of)),
      boxmean: true,
      boxpoints: dots && "all",
      pointpos: 0,
      jitter: 0.6,
      marker: { color: faded(colourOf(name), 0.55), size: 4 },
      line: { color: colourOf(name), width: 1.4 },
      fillcolor: faded(colourOf(name), 0.12),
      hoverinfo: "y",
      yhoverformat: ".4g",
    }));
    const yaxis = measure.cost ? costAxis(measure.title, traces.flatMap((trace) => trace.y)) : axis(measure.title);
    return { traces, layout: { boxmode: beside ? "group" : "overlay", showlegend: beside, boxgap: 0.4, xaxis: namedAxis(places), yaxis } };
  });
}

function trialFigures(comparison, samples, colours, columns) {
  const kinds = (key) => distinct(samples.map((sample) => sample[key]));
  const crossed = ["algorithm", "goal"].every((key) => kinds(key).length > 1 && kinds(key).every(Boolean));
  const cells = distinct(samples.map((sample) => `${sample.algorithm} ${sample.goal}`)).length;
  const [group, goal, algorithm] = ["group", "goal", "algorithm"].map((key) => (sample) => sample[key]);
  const byGoal = (name) => GOALS[name];
  const views = [];
  if (crossed && cells > kinds("goal").length) {
    views.push(() => ({ by: "by algorithm and goal", place: algorithm, series: goal, colourOf: byGoal }));
  }
  views.push(
    views.length && colours.size === cells
      ? () => ({ by: "by goal", place: goal, series: goal, colourOf: byGoal })
      : (column) => ({ by: "by group", place: group, series: group, colourOf: (name) => colours.get(name), test: comparison.tests[column] }),
  );
  return views.flatMap((view) => columns.map((column) => boxFigure(comparison, column, samples, view(column))));
}

function raceFigure(comparison, samples, colours) {
  const values = samples.flatMap((sample) => sample.progress.map(([, value]) => value));
  const range = scoreRange(values, samples[0].minimize);
  return figure("Best score against energy spent", `A line for each study: its top score, had it stopped there.${range.range ? CUT_OFF : ""}`, () => {
    const measure = measureOf(comparison, "energy_wh", samples.map((sample) => sample.totals.energy_wh));
    const traces = samples.map((sample, index) => {
      const trace = progressTrace(sample.progress, measure, sample.name, colours.get(sample.group));
      const first = samples.findIndex((other) => other.group === sample.group) === index;
      const many = samples.length > 4 && { mode: "lines", line: { ...trace.line, width: 1.3 }, opacity: 0.8 };
      return { ...trace, ...many, name: label(sample.group), legendgroup: sample.group, showlegend: first };
    });
    return { traces, layout: { xaxis: axis(measure.title, { rangemode: "tozero" }), yaxis: axis(label(comparison.score), range) } };
  });
}

function totalsFigure(comparison, samples, colours, cost) {
  return figure("What each study cost, and what it reached", "A dot for each study: its total, and the score of its pick.", () => {
    const measure = measureOf(comparison, cost, samples.map((sample) => sample.totals[cost]));
    const traces = [...Map.groupBy(samples, (sample) => sample.group)].map(([name, members]) => ({
      name: label(name),
      x: members.map((sample) => measure.of(sample.totals[cost])),
      y: members.map((sample) => sample.totals[comparison.score]),
      text: members.map((sample) => `${label(sample.name, 40)}: ${number(sample.totals[comparison.score])}`),
      hoverinfo: "text",
      mode: "markers",
      marker: { color: colours.get(name), size: 12, opacity: 0.85, line: { color: "#fff", width: 1 } },
    }));
    return { traces, layout: { xaxis: costAxis(measure.title, traces.flatMap((trace) => trace.x)), yaxis: axis(label(comparison.score)) } };
  });
}

function statisticsCard(title, note, level, score) {
  const rows = Object.entries(level.summaries).flatMap(([column, summaries]) =>
    summaries.map((summary, i) => ({ ...summary, column, first: i === 0, change: level.changes[column][i - 1] })),
  );
  const inPercent = (row) => row.column !== score && row.change?.percent != null;
  const key = (row) => (inPercent(row) ? "percent" : "difference");
  const show = (value, row) => signed(inPercent(row) ? `${value.toFixed(1)}%` : number(value, 3));
  const columns = [
    textColumn("", (row) => (row.first ? row.column : ""), (name) => el("b", name)),
    textColumn("group", (row) => row.group),
    ...["n", "mean", "median", "sd", "variance"].map((name) => numberColumn(name, (row) => row[name])),
    numberColumn("change", (row) => row.change?.[key(row)], show),
    numberColumn("95% interval", (row) => row.change?.[`${key(row)}_interval`], (ends, row) => ends.map((end) => show(end, row)).join(" to ")),
    textColumn(Object.values(level.tests)[0]?.test ?? "", (row) => (row.first ? testText(level.tests[row.column]).replace(/^\S+ /, "") : "")),
  ];
  return rows.length > 0 && el("div.card.wide", el("h3", title), el("p.note", note), fixedTable(columns, rows));
}

function comparisonView(comparison) {
  const samples = samplesOf(comparison);
  const colours = groupColours(samples);
  const { score, summaries, totals } = comparison;
  const cost = ["co2e_g", "energy_wh"].find((column) => summaries[column]?.some((summary) => summary.mean > 0));
  const scored = score in summaries;
  const studies = samples.every((sample) => sample.progress);
  return {
    tags: [tag(count(samples.length, "study", "studies"), "plain")],
    body: grid(
      scored && studies && raceFigure(comparison, samples, colours),
      scored && cost && (studies || samples.length > colours.size) && totalsFigure(comparison, samples, colours, cost),
      trialFigures(comparison, samples, colours, [cost, scored && score].filter(Boolean)),
      statisticsCard("Totals per study", comparison.per_study_note, totals, score),
      statisticsCard("Per trial", comparison.per_trial_note, comparison, score),
    ),
    cautions: comparison.notes,
  };
}

