// A comparison: the groups' costs and scores, study by study and trial by trial.

const ALGORITHMS = ["asha", "bohb", "hyperband", "hb", "pbt", "auto", "random", "grid"];

/** Gives each sample its group. A file's algorithm and goal are those that its name mentions. */
function samplesOf(comparison) {
  return comparison.groups.flatMap((group) =>
    group.samples.map((sample) => {
      const words = `${sample.name} ${group.name}`.toLowerCase().split(/[^a-z]+/);
      const mentioned = (names) => words.find((word) => names.includes(word));
      return {
        goal: mentioned(Object.keys(GOALS)),
        algorithm: mentioned(ALGORITHMS),
        ...sample,
        group: group.name,
      };
    }),
  );
}

/** By its goal where the groups differ in theirs, and else by its place. */
function groupColours(samples) {
  const groups = [...Map.groupBy(samples, (sample) => sample.group)];
  const goals = groups.map(([, members]) => distinct(members.map((sample) => sample.goal)));
  const byGoal =
    goals.every((own) => own.length === 1 && own[0]) &&
    distinct(goals.flat()).length === groups.length;
  return new Map(
    groups.map(([name], i) => [
      name,
      byGoal ? GOALS[goals[i][0]] : i === 0 ? "#6d7c76" : colour(i - 1),
    ]),
  );
}

/** How to show a column: its name, its axis' title, and its values in that axis' unit. */
function measureOf(comparison, column, values) {
  const kind = new Map([
    ["energy_wh", "energy"],
    ["co2e_g", "carbon"],
  ]).get(column);
  if (!kind || column === comparison.score)
    return { name: column, title: label(column), of: (value) => value };
  const unit = unitFor(kind, largest(present(values)));
  const name = kind === "energy" ? "energy" : "CO₂e";
  const source = distinct(comparison.groups.map((group) => group.source ?? "as given")).join(", ");
  return { name, title: `${name} (${unit.name}; ${source})`, of: unit.of, unit: unit.name };
}

const testText = (test) =>
  test?.p == null
    ? ""
    : `${test.test} = ${Number(test.statistic.toFixed(3))}, p = ${number(test.p, 3)}`;

const COLUMN_NAMES = { seconds: "time (s)", cpu_seconds: "CPU time (s)" };

function statisticsCard(title, note, level, comparison) {
  const rows = Object.entries(level.summaries).flatMap(([column, summaries]) => {
    const measure = measureOf(
      comparison,
      column,
      summaries.map((summary) => summary.mean),
    );
    const name = measure.unit
      ? `${measure.name} (${measure.unit})`
      : Object.hasOwn(COLUMN_NAMES, column)
        ? COLUMN_NAMES[column]
        : column;
    return summaries.map((summary, i) => {
      const change = level.changes[column][i - 1];
      const key = column !== comparison.score && change?.percent != null ? "percent" : "difference";
      const show = (value) =>
        signed(key === "percent" ? `${value.toFixed(1)}%` : number(measure.of(value), 3));
      return {
        ...summary,
        of: measure.of,
        name: i === 0 && el("b", name),
        test: i === 0 ? testText(level.tests[column]).replace(/^\S+ /, "") : "",
        change: i === 0 ? "baseline" : change[key] == null ? null : show(change[key]),
        interval: i === 0 ? "" : change[`${key}_interval`]?.map(show).join(" to "),
      };
    });
  });
  const same = (content) => content;
  const columns = [
    textColumn("", (row) => row.name, same),
    textColumn("group", (row) => row.group),
    numberColumn("n", (row) => row.n),
    ...["mean", "median", "sd"].map((name) => numberColumn(name, (row) => row.of(row[name]))),
    numberColumn("variance", (row) => row.of(row.of(row.variance))),
    numberColumn("change", (row) => row.change, same),
    numberColumn("95% interval", (row) => row.interval, same),
    textColumn(Object.values(level.tests)[0]?.test ?? "", (row) => row.test),
  ];
  return (
    rows.length > 0 &&
    el("div.card.wide.statistics", el("h3", title), el("p.note", note), fixedTable(columns, rows))
  );
}

function comparisonView(comparison) {
  const samples = samplesOf(comparison);
  const colours = groupColours(samples);
  const { score, summaries, totals } = comparison;
  const cost = ["co2e_g", "energy_wh"].find((column) =>
    summaries[column]?.some((summary) => summary.mean > 0),
  );
  const scored = score in summaries;
  const studies = samples.every((sample) => sample.progress);
  return {
    tags: [tag(count(samples.length, "study", "studies"), "plain")],
    body: grid(
      scored && studies && raceFigure(comparison, samples, colours),
      scored &&
        cost &&
        (studies || samples.length > colours.size) &&
        totalsFigure(comparison, samples, colours, cost),
      trialFigures(comparison, samples, colours, [cost, scored && score].filter(Boolean)),
      statisticsCard("Totals per study", comparison.per_study_note, totals, comparison),
      statisticsCard("Per trial", comparison.per_trial_note, comparison, comparison),
    ),
    cautions: comparison.notes,
  };
}
