// A simulation of active learning, against as many random labels and against all of them.

const ARM_COLOURS = { active: GREEN, random: AMBER, full: "#6d7c76" };

/** The arms that have a result, each with its name and its colour. */
const armsOf = (simulation) =>
  Object.entries(ARM_COLOURS)
    .filter(([name]) => simulation.arms[name])
    .map(([name, color]) => ({ ...simulation.arms[name], name, color }));

function armsCard(simulation) {
  const score = (key) => (value, arm) =>
    value.toFixed(3) + (arm[`${key}_sd`] == null ? "" : ` ± ${arm[`${key}_sd`].toFixed(3)}`);
  const columns = [
    textColumn("arm", (arm) => arm.name),
    numberColumn("labels", (arm) => arm.labels),
    numberColumn("macro F1", (arm) => arm.f1, score("f1")),
    numberColumn("weighted F1", (arm) => arm.weighted_f1, score("weighted_f1")),
    numberColumn(
      "training",
      (arm) => arm.train_wh,
      (wh) => (wh ? energy(wh) : "0"),
    ),
    numberColumn(
      "querying",
      (arm) => arm.query_wh,
      (wh) => (wh ? energy(wh) : "0"),
    ),
    ...costColumns().slice(1),
  ];
  const { energy_wh: wh, source } = simulation.bill;
  const note = `Each is the mean of its repeats. Running the simulation took ${energy(wh)} (${source}), with its repeats and evaluation, and without arms that an earlier one had finished.`;
  return el(
    "div.card.wide",
    el("h3", "Arms"),
    fixedTable(columns, armsOf(simulation)),
    el("p.note", note),
  );
}

function simulationTiles({
  arms: { active, random, full },
  pool,
  finished,
  break_even_reuses: reuses,
}) {
  const gaps = [
    [full, "full"],
    [random, "random"],
  ]
    .filter(([arm]) => arm)
    .map(([arm, name]) => `${signed((active.f1 - arm.f1).toFixed(3))} against ${name}`);
  return el(
    "div.tiles",
    tile("Macro F1", active.f1.toFixed(3), gaps.join(", ")),
    tile("Labels", number(active.labels), `${percent(active.labels / pool)} of the pool`),
    tile(
      "Energy",
      energy(active.energy_wh),
      full && `${number(active.energy_wh / full.energy_wh, 3)} times the full arm's`,
      tag(active.source),
    ),
    tile(
      "Break-even",
      reuses ? count(reuses, "training") : finished ? "never" : "–",
      "on the subset, to repay choosing it",
    ),
  );
}

function simulationView(simulation) {
  const { active, random, full } = simulation.arms;
  const words = [`${simulation.recipe} recipe`, simulation.strategy, simulation.model];
  return {
    tags: [
      ...words.map((word) => tag(word, "plain")),
      tag(simulation.finished ? "done" : simulation.state),
    ],
    body: [
      active && simulationTiles(simulation),
      cautions(simulation.bill.notes),
      grid(
        armsOf(simulation).length > 0 && [
          scoresFigure(simulation),
          emissionsFigure(simulation),
          (active || random) && labelCurvesFigure(simulation),
          simulation.finished && active && full && breakEvenFigure(simulation),
          armsCard(simulation),
        ],
      ),
    ],
  };
}
