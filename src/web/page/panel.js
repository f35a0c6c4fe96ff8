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

/** The classes that the audit cannot judge, and one that has hardly a label. */
const doubts = (classes) => ({
  unjudged: classes.filter(({ recall }) => !recall).map(({ name }) => name),
  unseen: classes.find(({ labels }) => labels < 3)?.name,
});

function showAdvice({ advice, unjudged, unseen }) {
  const parts = {
    early: [],
    unjudged: [
      "Keep going: the audit has too few texts to judge ",
      named(unjudged[0]),
      unjudged.length > 1 ? ` and ${figure(unjudged.length - 1)} more.` : ".",
      ...(unseen ? [" Search can find examples of ", named(unseen), "."] : []),
    ],
    helping: ["Keep going: more labels still change the model."],
    enough: ["More labels have stopped helping the quick model. This is a good time to finish."],
    done: ["Every text has been answered. Time to finish."],
  }[advice];
  $("#advice").className = advice;
  $("#advice").replaceChildren(...parts);
}

function showEstimate(overview) {
  const { curve, audited, embeds } = overview.quick_model;
  const last = curve.at(-1);
  if (last) {
    const { value, low, high } = last.f1;
    $("#f1").replaceChildren(el("strong", {}, score(value)), `95%: ${score(low)}–${score(high)}`);
    $("#chart").replaceChildren(learningCurve(curve));
    $("#f1-about").textContent =
      `Macro F1 of the quick model (words${embeds ? " and embeddings" : ""}) on ` +
      `${counted(audited, "random audit text")}. The final model gets its own estimate.`;
    return;
  }
  const needed = Math.max(overview.audit_needed, 5 * overview.offered);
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

function showClassTable(classes) {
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

function showAgreement({ texts, alpha }) {
  $("#agreement").hidden = texts === 0 && app.hello.overlap === 0;
  $("#alpha").textContent = alpha === null ? "–" : `α ${score(alpha)}`;
  $("#alpha-about").textContent =
    texts === 0
      ? "No text has been labelled by two people yet."
      : `Krippendorff's alpha, on ${counted(texts, "text")} that two people labelled unseen by each other.`;
}

function showNotes(troubles) {
  const notes = [
    ...troubles.map((note) => el("li", { className: "trouble" }, note)),
    ...app.hello.notes.map((note) => el("li", {}, note)),
  ];
  $("#notes").hidden = notes.length === 0;
  $("#notes summary").textContent = counted(notes.length, "note");
  $("#notes ul").replaceChildren(...notes);
  $("#notes").open = troubles.length > 0;
}

function showPanel(overview) {
  const { classes, agreement, troubles, quick_model, advice, audit_needed, audit_limit } = overview;
  const audited = quick_model.curve.length > 0 ? null : overview.audited;
  showFigures(overview);
  ifChanged(showEstimate, { quick_model, audited, audit_needed, audit_limit, offered: classes.length });
  ifChanged(showAdvice, { advice, ...doubts(classes) });
  ifChanged(showClassTable, classes);
  ifChanged(showAgreement, agreement);
  ifChanged(showNotes, troubles);
}
