// Parallel coordinates, made of plain lines: Plotly's own are WebGL, and would export as a picture.

const MOST_LINES = 600;
const MOST_AXES = 12;
const BANDS = [
  { from: 0.5, name: "lower half", color: faded(GREY, 0.45), width: 1 },
  { from: 0.2, name: "upper half", color: faded("#56b4e9", 0.65), width: 1 },
  { from: 0.05, name: "best 20%", color: faded(BLUE, 0.6), width: 1.1 },
  { from: 0, name: "best 5%", color: faded("#06324d", 0.85), width: 1.3 },
];

/** An axis that puts each trial between 0 and 1, or below 0 if it has no value. */
function rangeAxis(
  name,
  value,
  low,
  high,
  { log = false, whole = false, show = (x) => number(x, 3) } = {},
) {
  const scale = log ? Math.log : (x) => x;
  const place = (x) =>
    x == null ? -0.08 : high > low ? (scale(x) - scale(low)) / (scale(high) - scale(low)) : 0.5;
  const between = (share) => (log ? low * (high / low) ** share : low + (high - low) * share);
  const ticks = distinct(
    [0, 0.25, 0.5, 0.75, 1].map(between).map((x) => (whole ? Math.round(x) : x)),
  );
  return {
    name,
    place: (trial) => place(value(trial)),
    ticks: ticks.map((x) => [place(x), show(x)]),
  };
}

function parameterAxis(param, index) {
  const value = (trial) => trial.config[index];
  if (!param.choices) return rangeAxis(param.name, value, param.low, param.high, param);
  const last = param.choices.length - 1;
  const every = Math.ceil(param.choices.length / 12);
  const ticks = param.choices
    .map((choice, i) => [last ? i / last : 0.5, choice])
    .filter((_, i) => i % every === 0);
  return { ...rangeAxis(param.name, value, 0, last), ticks };
}

function parallelAxes(study) {
  const weight = (index) =>
    study.drivers ? study.drivers.score[index] + study.drivers.energy[index] : 0;
  const chosen = [...study.params.keys()]
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, MOST_AXES)
    .sort((a, b) => a - b);
  const costs = study.ranked.map((trial) => trial.reach).filter((wh) => wh > 0);
  const values = study.ranked.map((trial) => trial.value);
  return [
    ...chosen.map((index) => parameterAxis(study.params[index], index)),
    ...(costs.length
      ? [
          rangeAxis("energy", (trial) => trial.reach || null, smallest(costs), largest(costs), {
            log: true,
            show: energy,
          }),
        ]
      : []),
    rangeAxis(study.metric, (trial) => trial.value, smallest(values), largest(values)),
  ];
}

/** The lines of the trials that pass `limits`, which holds [low, high] by the number of an axis. */
function parallelTraces(study, axes, limits) {
  const passing = study.ranked.filter((trial) =>
    [...limits].every(
      ([index, [low, high]]) => axes[index].place(trial) >= low && axes[index].place(trial) <= high,
    ),
  );
  const every = Math.ceil(passing.length / MOST_LINES);
  const drawn = passing.filter((_, index) => index % every === 0);
  const lines = (trials) => ({
    x: trials.flatMap(() => [...axes.keys(), null]),
    y: trials.flatMap((trial) => [...axes.map((one) => one.place(trial)), null]),
    text: trials.flatMap((trial) => Array(axes.length + 1).fill(describeTrial(study, trial))),
    mode: "lines",
    hoverinfo: "text",
  });
  const bandOf = (trial) => BANDS.find((band) => trial.rank / study.ranked.length >= band.from);
  const pick = passing.filter((trial) => trial.number === study.best.trial);
  return [
    ...BANDS.map((band) => ({
      ...lines(drawn.filter((trial) => bandOf(trial) === band)),
      name: band.name,
      opacity: drawn.length > 200 && band.from > 0 ? 0.5 : 1,
      line: { color: band.color, width: band.width },
    })),
    { ...lines(pick), name: "the pick", line: { color: AMBER, width: 3 } },
    // Plotly lets a drag select only where there are markers.
    {
      x: [0],
      y: [0],
      mode: "markers",
      marker: { opacity: 0 },
      hoverinfo: "skip",
      showlegend: false,
    },
  ];
}

function parallelLayout(axes, limits) {
  const upright = (x, y0, y1, line) => ({ type: "line", x0: x, x1: x, y0, y1, line });
  return {
    dragmode: "select",
    selections: [],
    xaxis: namedAxis(
      axes.map((one) => one.name),
      { range: [-0.35, axes.length - 0.5], showline: false, fixedrange: false },
    ),
    yaxis: { visible: false, range: [-0.11, 1.05] },
    shapes: [
      ...axes.map((_, x) => upright(x, 0, 1, { color: INK, width: 1 })),
      ...[...limits].map(([x, [low, high]]) =>
        upright(x, low, high, { color: faded(GREEN, 0.6), width: 10 }),
      ),
    ],
    annotations: axes.flatMap((one, x) =>
      one.ticks.map(([y, text]) => ({
        x,
        y,
        text: label(text, 16),
        showarrow: false,
        xanchor: "left",
        xshift: 2,
        borderpad: 0,
        bgcolor: "rgba(255,255,255,0.8)",
        font: { size: 10, color: INK },
      })),
    ),
  };
}

function parallelFigure(study) {
  const notes = [
    "A line for each trial. Drag a box over an axis to keep the trials in that range, and one beside the axes to see all again.",
    study.ranked.length > MOST_LINES && `At most ${MOST_LINES} lines are drawn, evenly by rank.`,
    study.params.length > MOST_AXES && `These are the ${MOST_AXES} parameters that matter most.`,
    study.ranked.some((trial) => trial.config.includes(null)) &&
      "A line passes below a parameter that it does not have.",
  ];
  return figure(
    "Parallel coordinates",
    notes.filter(Boolean).join(" "),
    () => {
      const axes = parallelAxes(study);
      const limits = new Map();
      const brush = (chart, { x, y }) => {
        const crossed = [...axes.keys()].filter(
          (index) => index >= smallest(x) && index <= largest(x),
        );
        if (!crossed.length) limits.clear();
        for (const index of crossed) limits.set(index, [smallest(y), largest(y)]);
        setTimeout(() =>
          Plotly.react(
            chart,
            parallelTraces(study, axes, limits),
            { ...structuredClone(LAYOUT), ...parallelLayout(axes, limits) },
            CONFIG,
          ),
        );
      };
      return {
        traces: parallelTraces(study, axes, limits),
        layout: parallelLayout(axes, limits),
        drawn: (chart) =>
          chart.on("plotly_selected", (event) => event?.range && brush(chart, event.range)),
      };
    },
    { wide: true, height: 360 },
  );
}
