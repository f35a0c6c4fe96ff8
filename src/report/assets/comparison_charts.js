// The charts of a comparison.

const MOST_DOTS = 700;

/** Boxes of the trials, one for each `place` on the axis and each `series` within it. */
function boxFigure(comparison, column, samples, { by, place, series, colourOf, test }) {
  const measure = measureOf(
    comparison,
    column,
    samples.flatMap((sample) => sample.trials[column]),
  );
  const caption = `The dashed line is the mean. ${testText(test)}`;
  return figure(
    `${measure.unit ? measure.name.replace(/^e/, "E") : measure.name} per trial, ${by}`,
    caption,
    () => {
      const places = distinct(samples.map(place));
      const within = (sample) =>
        distinct(samples.filter((other) => place(other) === place(sample)).map(series));
      const width = 0.8 / Math.max(2, ...samples.map((sample) => within(sample).length));
      const x = (sample) =>
        places.indexOf(place(sample)) +
        (within(sample).indexOf(series(sample)) - (within(sample).length - 1) / 2) * width;
      const dots = sum(samples.map((sample) => sample.trials[column].length)) <= MOST_DOTS;
      const traces = [...Map.groupBy(samples, series)].map(([name, members]) => ({
        type: "box",
        name: label(name),
        x: members.flatMap((sample) =>
          Array(present(sample.trials[column]).length).fill(x(sample)),
        ),
        width: width * 0.8,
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
      const yaxis = measure.unit
        ? costAxis(
            measure.title,
            traces.flatMap((trace) => trace.y),
          )
        : axis(measure.title);
      return { traces, layout: { showlegend: place !== series, xaxis: namedAxis(places), yaxis } };
    },
  );
}

function trialFigures(comparison, samples, colours, columns) {
  const kinds = (key) => distinct(samples.map((sample) => sample[key]));
  const crossed = ["algorithm", "goal"].every(
    (key) => kinds(key).length > 1 && kinds(key).every(Boolean),
  );
  const cells = distinct(samples.map((sample) => `${sample.algorithm} ${sample.goal}`)).length;
  const [group, goal, algorithm] = ["group", "goal", "algorithm"].map(
    (key) => (sample) => sample[key],
  );
  const byGoal = (name) => GOALS[name];
  const views = [];
  if (crossed && cells > kinds("goal").length) {
    views.push(() => ({
      by: "by algorithm and goal",
      place: algorithm,
      series: goal,
      colourOf: byGoal,
    }));
  }
  views.push(
    views.length && colours.size === cells
      ? () => ({ by: "by goal", place: goal, series: goal, colourOf: byGoal })
      : (column) => ({
          by: "by group",
          place: group,
          series: group,
          colourOf: (name) => colours.get(name),
          test: comparison.tests[column],
        }),
  );
  return views.flatMap((view) =>
    columns.map((column) => boxFigure(comparison, column, samples, view(column))),
  );
}

function raceFigure(comparison, samples, colours) {
  const values = samples.flatMap((sample) => sample.progress.map(([, value]) => value));
  const range = scoreRange(values, samples[0].minimize);
  return figure(
    "Best score against energy spent",
    `A line for each study: its top score, had it stopped there.${range.range ? CUT_OFF : ""}`,
    () => {
      const measure = measureOf(
        comparison,
        "energy_wh",
        samples.map((sample) => sample.totals.energy_wh),
      );
      const traces = samples.map((sample, index) => {
        const trace = progressTrace(
          sample.progress,
          measure,
          sample.name,
          colours.get(sample.group),
        );
        const first = samples.findIndex((other) => other.group === sample.group) === index;
        const many = samples.length > 4 && {
          mode: "lines",
          line: { ...trace.line, width: 1.3 },
          opacity: 0.8,
        };
        return {
          ...trace,
          ...many,
          name: label(sample.group),
          legendgroup: sample.group,
          showlegend: first,
        };
      });
      return {
        traces,
        layout: {
          xaxis: axis(measure.title, { rangemode: "tozero" }),
          yaxis: axis(label(comparison.score), range),
        },
      };
    },
  );
}

function totalsFigure(comparison, samples, colours, cost) {
  return figure(
    "What each study cost, and what it reached",
    "A dot for each study: its total, and the score of its pick.",
    () => {
      const measure = measureOf(
        comparison,
        cost,
        samples.map((sample) => sample.totals[cost]),
      );
      const traces = [...Map.groupBy(samples, (sample) => sample.group)].map(([name, members]) => ({
        name: label(name),
        x: members.map((sample) => measure.of(sample.totals[cost])),
        y: members.map((sample) => sample.totals[comparison.score]),
        text: members.map(
          (sample) => `${label(sample.name, 40)}: ${number(sample.totals[comparison.score])}`,
        ),
        hoverinfo: "text",
        mode: "markers",
        marker: {
          color: colours.get(name),
          size: 12,
          opacity: 0.85,
          line: { color: "#fff", width: 1 },
        },
      }));
      return {
        traces,
        layout: {
          xaxis: costAxis(
            measure.title,
            traces.flatMap((trace) => trace.x),
          ),
          yaxis: axis(label(comparison.score)),
        },
      };
    },
  );
}
