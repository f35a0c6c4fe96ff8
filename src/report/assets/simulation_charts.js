// The charts of a simulation.

function scoresFigure(simulation) {
  const arms = armsOf(simulation);
  const spread = arms.some((arm) => arm.f1_sd != null)
    ? ` Whiskers are one standard deviation over ${count(simulation.repeats, "repeat")}.`
    : "";
  return figure(
    "F1 by arm",
    `On ${count(simulation.test, "held-out row")}.${spread}`,
    () => {
      const bars = (key, name, color) => ({
        type: "bar",
        orientation: "h",
        name,
        marker: { color },
        y: [...arms.keys()],
        x: arms.map((arm) => arm[key]),
        error_x: {
          array: arms.map((arm) => arm[`${key}_sd`] ?? NaN),
          color: INK,
          thickness: 1,
          width: 3,
        },
        text: arms.map((arm) => arm[key].toFixed(3)),
        insidetextanchor: "start",
        constraintext: "none",
        textfont: { size: 11 },
        hoverinfo: "skip",
      });
      return {
        traces: [bars("f1", "macro", BLUE), bars("weighted_f1", "weighted", "#9fd0ee")],
        layout: {
          bargap: 0.22,
          xaxis: axis("F1", { range: [0, 1] }),
          yaxis: rowAxis(arms.map((arm) => arm.name)),
        },
      };
    },
    { height: 270 },
  );
}

function emissionsFigure(simulation) {
  const arms = armsOf(simulation);
  return figure(
    "Emissions by arm",
    "Querying is all that goes into choosing the labels. Evaluation is charged to no arm.",
    () => {
      const most = largest(arms.map((arm) => arm.co2e_g));
      const unit = unitFor("carbon", most);
      const bars = (key, name, color) => ({
        type: "bar",
        orientation: "h",
        name,
        marker: { color },
        width: 0.55,
        y: [...arms.keys()],
        x: arms.map((arm) => unit.of((arm.co2e_g * arm[key]) / arm.energy_wh)),
        hovertext: arms.map((arm) => `${name}: ${energy(arm[key])}`),
        hoverinfo: "text",
      });
      const source = distinct(arms.map((arm) => arm.source)).join(", ");
      return {
        traces: [bars("train_wh", "training", BLUE), bars("query_wh", "querying", RED)],
        layout: {
          barmode: "stack",
          xaxis: axis(`CO₂e (${unit.name}; ${source})`, { range: [0, unit.of(most) * 1.2 || 1] }),
          yaxis: rowAxis(arms.map((arm) => arm.name)),
          annotations: arms.map((arm, y) => ({
            x: unit.of(arm.co2e_g),
            y,
            text: carbon(arm.co2e_g),
            xanchor: "left",
            xshift: 3,
            showarrow: false,
          })),
        },
      };
    },
    { height: 270 },
  );
}

function labelCurvesFigure(simulation) {
  const arms = armsOf(simulation).filter((arm) => arm.name !== "full");
  const { full } = simulation.arms;
  const proxied = arms.some((arm) => arm.curve.some((point) => point.model === "proxy"));
  const caption = `${proxied ? "The proxy is the cheap model that chooses the labels." : "After each round."}${full ? " The dashed line is the full arm." : ""}`;
  return figure("F1 against labels", caption, () => {
    const traces = arms.flatMap((arm) =>
      [...Map.groupBy(arm.curve, (point) => point.model)].map(([model, points]) => ({
        name: model === "proxy" ? `${arm.name}'s proxy` : arm.name,
        x: points.map((point) => point.labels),
        y: points.map((point) => point.f1),
        mode: model === "proxy" && points.length > 1 ? "lines" : "lines+markers",
        line: { color: arm.color, width: 1.8, dash: model === "proxy" ? "dot" : "solid" },
        marker: { size: points.length > 3 ? 5 : 11 },
        hovertemplate: "%{y:.3f} with %{x} labels<extra></extra>",
      })),
    );
    const scores = [...traces.flatMap((trace) => trace.y), ...(full ? [full.f1] : [])];
    const margin = (largest(scores) - smallest(scores)) * 0.08 + 0.005;
    return {
      traces,
      layout: {
        xaxis: axis("labels", { rangemode: "tozero" }),
        yaxis: axis("macro F1", { range: [smallest(scores) - margin, largest(scores) + margin] }),
        shapes: full ? [rule("y", full.f1, ARM_COLOURS.full)] : [],
        showlegend: true,
      },
    };
  });
}

function breakEvenFigure({ arms: { active, full }, break_even_reuses: reuses }) {
  const caption = reuses
    ? `Choosing the subset is repaid by the ${reuses === 1 ? "first training" : `time that ${reuses} models have been trained`} on it.`
    : "Training on the subset saves no energy, so choosing it is never repaid.";
  return figure("Break-even", caption, () => {
    const last = Math.max(4, (reuses ?? 0) * 2);
    const lines = [
      ["on all labels", 0, full.energy_wh, ARM_COLOURS.full],
      [
        "on the chosen subset, with its selection",
        active.selection_wh,
        active.last_training_wh,
        ARM_COLOURS.active,
      ],
    ];
    const unit = unitFor("energy", largest(lines.map(([, start, each]) => start + each * last)));
    return {
      traces: lines.map(([name, start, each, color]) => ({
        name,
        mode: "lines",
        line: { color, width: 2.2 },
        hoverinfo: "skip",
        x: [0, last],
        y: [unit.of(start), unit.of(start + each * last)],
      })),
      layout: {
        xaxis: axis("models trained", last <= 10 ? { dtick: 1 } : {}),
        yaxis: axis(`${active.source} energy (${unit.name})`, { rangemode: "tozero" }),
        shapes: reuses ? [rule("x", reuses)] : [],
      },
    };
  });
}
