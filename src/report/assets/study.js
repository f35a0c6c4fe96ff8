// A study: what it found, for how much energy, and why.

const GOALS = { red: RED, green: GREEN, lean: BLUE };

/** Adds `rows`, an object for each trial, and `ranked`, those with a score, the best first. */
function prepareStudy(study) {
  const rows = study.trials.map(([state, epochs, value, own, reach, config], number) => ({
    number,
    state,
    epochs,
    value,
    own,
    reach,
    config,
  }));
  const ranked = rows
    .filter((trial) => trial.value != null)
    .sort((a, b) => (study.minimize ? 1 : -1) * (a.value - b.value));
  ranked.forEach((trial, rank) => (trial.rank = rank));
  return { ...study, rows, ranked };
}

function parameterText(param, value) {
  if (value == null) return null;
  return param.choices ? param.choices[value] : String(value);
}

function describeTrial(study, trial) {
  const params = study.params
    .slice(0, MOST_AXES)
    .map((param, i) => [param.name, parameterText(param, trial.config[i])]);
  return [
    `<b>trial ${trial.number}: ${label(study.metric)} ${number(trial.value)}</b>`,
    `${energy(trial.reach)}, ${count(trial.epochs, study.folds ? "fold" : "epoch")}, ${trial.state}`,
    ...params
      .filter(([, text]) => text != null)
      .map(([name, text]) => `${label(name)} = ${label(text, 40)}`),
  ].join("<br>");
}

function trialTable(study) {
  const perWh = study.bill.energy_wh > 0 ? study.bill.co2e_g / study.bill.energy_wh : 0;
  const columns = [
    numberColumn("trial", (trial) => trial.number, String),
    textColumn("state", (trial) => trial.state),
    numberColumn(
      study.metric,
      (trial) => trial.value,
      (value) => number(value, 5),
    ),
    numberColumn(study.folds ? "folds" : "epochs run", (trial) => trial.epochs),
    numberColumn("energy", (trial) => trial.own, energy),
    numberColumn("CO₂e", (trial) => trial.own * perWh, carbon),
    ...study.params.map((param, i) =>
      param.choices
        ? textColumn(param.name, (trial) => parameterText(param, trial.config[i]))
        : numberColumn(param.name, (trial) => trial.config[i], String),
    ),
  ];
  const marked = (trial) => trial.number === study.best?.trial;
  return sortableTable("Trials", columns, study.rows, {
    by: 2,
    descending: !study.minimize,
    marked,
    note: `Energy is ${study.bill.source}. The pick is shaded.`,
  });
}

function pickCard(study) {
  const { best, top } = study;
  const config = study.rows[best.trial].config;
  const chips = study.params.map(
    (param, i) =>
      config[i] != null && el("span", `${param.name} = `, el("b", parameterText(param, config[i]))),
  );
  const reached = (outcome) =>
    `${number(outcome.value, 5)} after ${count(outcome.epochs, study.folds ? "fold" : "epoch")} and ${energy(outcome.energy_wh)}`;
  const why =
    study.goal === "lean"
      ? ` No trial within ${percent(study.tolerance)} of the top score took less.`
      : "";
  const other =
    top.trial !== best.trial || top.epochs !== best.epochs
      ? ` The top score is trial ${top.trial}'s: ${reached(top)}.`
      : "";
  return card(
    `The pick: trial ${best.trial}`,
    el("p.note", `It reached ${reached(best)}.${why}${other}`),
    el("div.chips", chips),
  );
}

function studyBody(study) {
  const states = Object.entries(Object.groupBy(study.rows, (trial) => trial.state)).map(
    ([state, trials]) => `${number(trials.length)} ${state}`,
  );
  return [
    el(
      "div.tiles",
      tile(
        study.metric,
        number(study.best?.value),
        states.length ? `trials: ${states.join(", ")}` : "no trials yet",
        study.state !== "done" && tag(study.state),
      ),
      billTiles(study.bill),
    ),
    cautions(study.bill.notes),
    study.best && pickCard(study),
    grid(
      study.best && [
        progressFigure(study),
        paretoFigure(study),
        study.curves.some((curve) => curve.epochs.length > 1) && curvesFigure(study),
        driversFigure(study),
        parallelFigure(study),
      ],
      study.rows.length > 0 && trialTable(study),
    ),
  ];
}

function studyView({ studies }) {
  const words = (key) => distinct(studies.map((study) => study[key]));
  const tags = [
    ...words("algorithm").map((word) => tag(word, "plain")),
    ...words("goal").map((word) => tag(`goal: ${word}`, "plain")),
    ...words("state").map((word) => tag(word)),
  ];
  if (studies.length === 1) return { tags, body: studyBody(prepareStudy(studies[0])) };
  return {
    tags,
    body: switcher(studies.map((study) => [study.name, () => studyBody(prepareStudy(study))])),
  };
}
