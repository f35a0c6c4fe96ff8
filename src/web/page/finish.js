// The final model, and the table.

/** What the latest download or request had to say. */
let downloadNotes = null;
let finishError = "";

function stageText({ stage, share }) {
  if (stage.startsWith("epoch")) return `Fine-tuning, ${stage.replace("/", " of ")}`;
  return stage === "predicting" ? `Predicting every text, ${percent(share)}%` : "Working…";
}

function resultRows({ model, table, labels, audited, f1 }) {
  const quality = f1
    ? [el("strong", {}, score(f1.value)), ` (95%: ${score(f1.low)}–${score(f1.high)}), the final model's macro F1 on ${counted(audited, "audit text")}`]
    : [`${counted(audited, "audit text")}: too few to tell`];
  return [
    ["F1", ...quality],
    ["Model", named(model), `, from ${counted(labels, "label")}`],
    ["Table", named(table)],
  ].flatMap(([name, ...parts]) => [el("dt", {}, name), el("dd", {}, ...parts)]);
}

function showFinish() {
  const { finishing, finished, model } = app.overview;
  const { running, stage, share } = finishing;
  const [, epoch, epochs] = stage.match(/^epoch (\d+)\/(\d+)/) ?? [];
  const done = epoch ? (epoch - 1 + share) / epochs : share;
  $("#open-finish").textContent = running ? `${epoch ? "Training" : "Finishing"} ${percent(Math.floor(done * 10) / 10)}%` : "Finish…";
  $("#finish-about").textContent =
    `This trains ${shortName(model)} on your labels, saves it, and writes your table with a ` +
    "prediction for every row. You can go on labelling, meanwhile and afterwards.";
  $("#training").hidden = !running;
  $("#stage").textContent = stageText(finishing);
  $("#progress").value = done;
  $("#result").hidden = running || !finished;
  if (finished) $("#result").replaceChildren(...resultRows(finished));
  const notes = downloadNotes ?? (running ? [] : (finished?.notes ?? []));
  $("#finish-notes").replaceChildren(...notes.map((note) => el("li", {}, note)));
  $("#finish-error").textContent = finishError || finishing.error;
  $("#train").disabled = running;
  $("#train").textContent = finished ? "Train again" : "Train and save";
  $("#train").className = finished ? "" : "primary";
  $("#download").textContent = finished ? "Download table" : "Download labels";
  $("#download").className = finished ? "primary" : "";
}

/** Does `work` once every answer is saved, and shows what comes of it. */
async function finishWith(button, work) {
  button.disabled = true;
  [downloadNotes, finishError] = [null, ""];
  try {
    if (failures.save) throw failures.save;
    await syncing;
    await work({ format: $("#format").value });
  } catch (failure) {
    finishError = failure.message;
  }
  button.disabled = false;
  showFinish();
}

async function download(request) {
  const response = await post("table", request, null);
  const { name, notes } = JSON.parse(response.headers.get("Leanwatt-Table"));
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  downloadNotes = notes;
}

$("#open-finish").onclick = () => $("#finish-dialog").showModal();
$("#train").onclick = () => finishWith($("#train"), (request) => call("finish", request));
$("#cancel").onclick = () => finishWith($("#cancel"), () => call("cancel"));
$("#download").onclick = () => finishWith($("#download"), download);
