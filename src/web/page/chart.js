// The learning curve.

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** `curve` has a point `{labels, f1: {value, low, high}}` for each size of the model. */
function learningCurve(curve) {
  const [left, right, top, bottom] = [24, 316, 6, 104];
  const last = curve.at(-1);
  const floor = Math.min(...curve.map(({ f1 }) => f1.value)) < 0.5 ? 0 : 0.5;
  const x = (labels) => left + ((right - left) * labels) / last.labels;
  const y = (f1) => bottom - ((bottom - top) * Math.max(f1 - floor, 0)) / (1 - floor);
  const trace = (part) => curve.map(({ labels, f1 }) => `${x(labels)},${y(f1[part])}`);
  const describe = ({ labels, f1 }) =>
    `${counted(labels, "label")}: ${score(f1.value)} (${score(f1.low)} to ${score(f1.high)})`;

  const levels = (floor === 0 ? [0, 0.25, 0.5, 0.75, 1] : [0.5, 0.6, 0.7, 0.8, 0.9, 1]).flatMap((level) => [
    shape("line", { class: "grid", x1: left, x2: right, y1: y(level), y2: y(level) }),
    shape("text", { x: left - 6, y: y(level) + 3.5, "text-anchor": "end" }, level === 0.25 || level === 0.75 ? "" : level.toFixed(1)),
  ]);
  const dots = curve.map((point) =>
    shape(
      "circle",
      { cx: x(point.labels), cy: y(point.f1.value), r: point === last ? 3.5 : 2 },
      shape("title", {}, describe(point)),
    ),
  );
  return shape(
    "svg",
    { viewBox: "0 0 320 122", role: "img", "aria-label": `F1 by labels. ${curve.map(describe).join("; ")}` },
    ...levels,
    shape("polygon", { class: "band", points: [...trace("high"), ...trace("low").reverse()].join(" ") }),
    shape("polyline", { class: "curve", points: trace("value").join(" ") }),
    ...dots,
    shape("text", { x: left, y: 119 }, "0"),
    shape("text", { x: right, y: 119, "text-anchor": "end" }, `${counted(last.labels, "label")} learnt from`),
  );
}
