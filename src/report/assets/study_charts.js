// The charts of a study.

const MOST_DRIVERS = 10;
const MOST_TRIAL_DOTS = 2000;

/** A range for scores in which a few early or diverged ones do not flatten the rest. */
function scoreRange(values, minimize) {
  const sorted = values.toSorted((a, b) => (minimize ? a - b : b - a));
  const [best, usual, worst] = [0, 0.75, 1].map(
    (share) => sorted[Math.floor(share * (sorted.length - 1))],
  );
  if (usual === best || !(Math.abs(worst - best) > 8 * Math.abs(usual - best))) return {};
  const ends = [best - (usual - best) * 0.2, best + (usual - best) * 3];
  return { range: [smallest(ends), largest(ends)] };
}

const CUT_OFF = " Outlying scores are cut off: double-click to see all.";

function progressTrace(points, unit, name, color) {
  return {
    x: points.map(([wh]) => unit.of(wh)),
    y: points.map(([, value]) => value),
    name: label(name),
    mode: points.length < 40 ? "lines+markers" : "lines",
    marker: {
      size: points.map((_, index) => (index < points.length - 1 ? 5 : 0)),
      opacity: 1,
      line: { width: 0 },
    },
    line: { shape: "hv", color, width: 2 },
    text: points.map(([wh, value]) => `${label(name)}: ${number(value)} after ${energy(wh)}`),
    hoverinfo: "text",
  };
}

function progressFigure(study) {
  return figure(
    "Best score against energy spent",
    "The top score, had the study stopped there. It falls if the leader gets worse.",
    () => {
      const unit = unitFor("energy", study.progress.at(-1)[0]);
      return {
        traces: [progressTrace(study.progress, unit, study.name, GREEN)],
        layout: {
          xaxis: costAxis(
            `${study.bill.source} energy (${unit.name})`,
            study.progress.map(([wh]) => unit.of(wh)),
            300,
          ),
          yaxis: axis(label(study.metric)),
        },
      };
    },
  );
}

/** Of more trials than can be told apart, one for each spot of the chart. */
function visible(trials) {
  if (trials.length <= MOST_TRIAL_DOTS) return trials;
  const spots = (values, steps) => {
    const [low, high] = [smallest(values), largest(values)];
    return values.map((value) => Math.round(((value - low) / (high - low)) * steps));
  };
  const columns = spots(
    trials.map((trial) => Math.log(trial.reach || trials[0].reach)),
    150,
  );
  const rows = spots(
    trials.map((trial) => trial.value),
    75,
  );
  const taken = new Set();
  // The best keep their dots, as outliers may have put them all in one row.
  return trials.filter(
    (_, i) => taken.size < taken.add(`${columns[i]} ${rows[i]}`).size || i < MOST_TRIAL_DOTS / 4,
  );
}

function paretoFigure(study) {
  const sooner = study.best.epochs < study.rows[study.best.trial].epochs;
  const range = study.minimize
    ? scoreRange(
        study.ranked.map((trial) => trial.value),
        true,
      )
    : {};
  return figure(
    "Pareto front",
    `No trial beats one on the front in both score and energy.${sooner ? " The pick is shown where it could have stopped." : ""}${range.range ? CUT_OFF : ""}`,
    () => {
      const unit = unitFor("energy", largest(study.ranked.map((trial) => trial.reach)));
      const points = (trials, more) => ({
        x: trials.map((trial) => unit.of(trial.reach)),
        y: trials.map((trial) => trial.value),
        text: trials.map((trial) => describeTrial(study, trial)),
        mode: "markers",
        hoverinfo: "text",
        ...more,
      });
      const { trial, value, epochs, energy_wh: reach } = study.best;
      const crowded = study.ranked.length > 500;
      const traces = [
        points(visible(study.ranked), {
          name: "trials",
          marker: { color: faded(GREY, crowded ? 0.35 : 0.7), size: crowded ? 3.5 : 6 },
        }),
        points(
          study.pareto.map((id) => study.rows[id]),
          {
            name: "front",
            mode: "lines+markers",
            line: { shape: "hv", color: GREEN, width: 1.6 },
            marker: { size: 7 },
          },
        ),
        points([{ ...study.rows[trial], value, epochs, reach }], {
          name: "the pick",
          marker: { symbol: "star", size: 15, color: AMBER, line: { color: "#fff", width: 1 } },
        }),
      ];
      const xaxis = costAxis(
        `${study.bill.source} energy to reach the score (${unit.name})`,
        traces[0].x,
      );
      return { traces, layout: { xaxis, yaxis: axis(label(study.metric), range) } };
    },
  );
}

function curvesFigure(study) {
  const { curves } = study;
  const step = study.folds ? "fold" : "epoch";
  const range = study.minimize
    ? scoreRange(
        curves.flatMap((curve) => curve.values),
        true,
      )
    : {};
  const sample =
    curves.length < study.ranked.length
      ? ` These are ${curves.length} of them: the best, and an even sample of the rest.`
      : "";
  return figure(
    "Learning curves",
    `Each trial's score after each ${step}. A dot marks its last.${sample}${range.range ? CUT_OFF : ""}`,
    () => {
      const lines = (chosen, name, color, width) => {
        const text = (curve) => describeTrial(study, study.rows[curve.trial]);
        return [
          {
            x: chosen.flatMap((curve) => [...curve.epochs, null]),
            y: chosen.flatMap((curve) => [...curve.values, null]),
            text: chosen.flatMap((curve) => Array(curve.epochs.length + 1).fill(text(curve))),
            name,
            legendgroup: name,
            mode: "lines",
            line: { color, width },
            hoverinfo: "text",
          },
          {
            x: chosen.map((curve) => curve.epochs.at(-1)),
            y: chosen.map((curve) => curve.values.at(-1)),
            text: chosen.map(text),
            legendgroup: name,
            showlegend: false,
            mode: "markers",
            marker: { color, size: 4 + width },
            hoverinfo: "text",
          },
        ];
      };
      const last = largest(curves.map((curve) => curve.epochs.at(-1)));
      return {
        traces: [
          ...lines(curves.slice(6), "others", faded(GREY, 0.45), 1),
          ...lines(curves.slice(1, 6), "next best", faded(BLUE, 0.8), 1.3),
          ...lines(curves.slice(0, 1), "the pick", AMBER, 2.6),
        ],
        layout: {
          xaxis: axis(step, last <= 10 ? { dtick: 1 } : {}),
          yaxis: axis(label(study.metric), range),
        },
      };
    },
  );
}

function driversFigure(study) {
  const title = "What drives the score, and what the energy";
  if (!study.drivers)
    return el(
      "div.card.wide",
      el("h3", title),
      el("p.note", "This takes ten trials with a score."),
    );
  const { score, energy: cost } = study.drivers;
  const rough = study.ranked.length < 50 ? " With so few trials, it is a rough guide." : "";
  const caption = `The share of the variation in rank that each parameter explains. Energy is that of a whole training, at each trial's pace.${rough}`;
  return figure(title, caption, () => {
    const order = [...score.keys()]
      .sort((a, b) => score[b] + cost[b] - score[a] - cost[a])
      .slice(0, MOST_DRIVERS);
    const bars = (shares, name, color) => ({
      type: "bar",
      orientation: "h",
      name,
      marker: { color },
      y: [...order.keys()],
      x: order.map((index) => shares[index]),
      hovertemplate: "%{x:.1%}<extra></extra>",
    });
    return {
      traces: [bars(score, label(study.metric), BLUE), bars(cost, "energy", AMBER)],
      layout: {
        bargap: order.length < 4 ? 0.55 : 0.3,
        xaxis: axis("share explained", {
          tickformat: ".0%",
          range: [0, Math.max(0.1, largest([...score, ...cost]) * 1.08)],
        }),
        yaxis: rowAxis(order.map((index) => study.params[index].name)),
      },
    };
  });
}
