// The column beside the text: counts, cost, estimates and the classes.

const shortName = (model) => model.replace(/\/+$/, "").split("/").at(-1);
const micro = (amount) => amount.replace(" u", " µ");

function showFigures({ labelled, texts, total }) {
  $("#labelled").textContent = figure(labelled);
  $("#labelled-of").textContent = `of ${figure(texts)} labelled`;
  $("#energy").textContent = micro(total.energy);
  $("#energy-source").textContent = `energy, ${total.source === "mixed" ? "partly estimated" : total.source}`;
  $("#carbon").textContent = micro(total.co2e).replace(" CO2e", "");
  $("#carbon").title = `Grid: ${total.grid}`;
}

function adviceText({ advice, classes }) {
  if (advice !== "unjudged") {
    return [
      {
        early: "",
        helping: "Keep going: more labels still change the model.",
        enough: "More labels have stopped helping the quick model. This is a good time to finish.",
        done: "Every text has been answered. Time to finish.",
      }[advice],
    ];
  }
  const unjudged = classes.filter(({ recall }) => !recall);
  const others = unjudged.length - 1;
  const unseen = classes.find(({ labels }) => labels < 3);
  return [
    "Keep going: the audit has too few texts to judge ",
    named(unjudged[0].name),
    others > 0 ? ` and ${figure(others)} more.` : ".",
    ...(unseen ? [" Search can find examples of ", named(unseen.name), "."] : []),
  ];
}

function showEstimate(overview) {
  const { curve, audited, embeds } = overview.quick_model;
  const last = curve.at(-1);
  $("#advice").className = overview.advice;
  $("#advice").replaceChildren(...adviceText(overview).filter(Boolean));
  if (last) {
    const { value, low, high } = last.f1;
    $("#f1").replaceChildren(el("strong", {}, score(value)), `95%: ${score(low)}–${score(high)}`);
    $("#chart").replaceChildren(learningCurve(curve));
    $("#f1-about").textContent =
      `Macro F1 of the quick model (words${embeds ? " and embeddings" : ""}) on ` +
      `${counted(audited, "random audit text")}. The final model gets its own estimate.`;
    return;
  }
  const needed = Math.max(overview.audit_needed, 5 * overview.classes.length);
  const isPossible = overview.audit_limit >= overview.audit_needed;
  const bar = el("progress", { max: needed, value: overview.audited, ariaLabel: "Audit texts" });
  $("#f1").textContent = isPossible ? "not yet" : "none";
  $("#chart").replaceChildren(isPossible ? bar : "");
  $("#f1-about").textContent = isPossible
    ? `Random audit texts are mixed into your queue. A first estimate needs about ${needed}, and there are ${overview.audited}.`
    : "Too few texts were open for a random audit, so there is no estimate.";
}

function estimateCell(estimate, format, unit, otherwise) {
  if (!estimate) return el("td", { className: "unknown" }, otherwise);
  const { value, low, high } = estimate;
  const range = low === high ? "" : el("small", { title: "95% interval" }, `${format(low)}–${format(high)}`);
  return el("td", {}, format(value) + unit, range);
}

function showClassTable({ classes }) {
  const rows = classes.map((one) =>
    el(
      "tr",
      {},
      tinted(el("td", { title: one.name }, named(one.name)), one),
      el("td", {}, figure(one.labels)),
      estimateCell(one.share, percent, "%", "–"),
      estimateCell(one.recall, score, "", "too few"),
    ),
  );
  $("#class-table tbody").replaceChildren(...rows);
}

function showAgreement({ agreement: { texts, alpha } }) {
  $("#agreement").hidden = texts === 0 && app.hello.overlap === 0;
  $("#alpha").textContent = alpha === null ? "–" : `α ${score(alpha)}`;
  $("#alpha-about").textContent =
    texts === 0
      ? "No text has been labelled by two people yet."
      : `Krippendorff's alpha, on ${counted(texts, "text")} that two people labelled unseen by each other.`;
}

let troublesShown = 0;

function showNotes({ troubles }) {
  const notes = [
    ...troubles.map((note) => el("li", { className: "trouble" }, note)),
    ...app.hello.notes.map((note) => el("li", {}, note)),
  ];
  $("#notes").hidden = notes.length === 0;
  $("#notes summary").textContent = counted(notes.length, "note");
  $("#notes ul").replaceChildren(...notes);
  if (troubles.length > troublesShown) $("#notes").open = true;
  troublesShown = troubles.length;
}

function showPanel(overview) {
  for (const show of [showFigures, showEstimate, showClassTable, showAgreement, showNotes]) show(overview);
}
