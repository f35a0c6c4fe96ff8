// Adding, renaming and removing classes.

/** Throws a Refusal. Once it returns, the page shows the change. */
async function editClass(change) {
  await call("class", change);
  app.overview = await call("watch");
  showOverview();
}

async function editInDialog(change) {
  $("#class-error").textContent = "";
  try {
    await editClass(change);
    return true;
  } catch (failure) {
    $("#class-error").textContent = failure.message;
    return false;
  }
}

function editorRow({ name, labels }) {
  const input = el("input", { type: "text", value: name, dir: "auto", maxLength: 100, ariaLabel: `Rename ${name}` });
  input.onchange = async () => {
    const to = input.value;
    if (await editInDialog({ action: "rename", name, to })) name = to;
  };
  const remove = el("button", { className: "quiet", disabled: labels > 0 }, "Remove");
  remove.title = labels > 0 ? "Only a class without labels can be removed" : "";
  const row = el("li", { className: "row" }, input, remove);
  remove.onclick = async () => {
    if (await editInDialog({ action: "remove", name })) row.remove();
  };
  return row;
}

const showEditor = () => $("#class-editor").replaceChildren(...app.overview.classes.map(editorRow));

function openClasses() {
  $("#class-error").textContent = "";
  showEditor();
  $("#classes-dialog").showModal();
}

$("#open-classes").onclick = openClasses;
$("#classes-dialog form").onsubmit = async (event) => {
  event.preventDefault();
  if (!(await editInDialog({ action: "add", name: $("#new-class").value }))) return;
  $("#new-class").value = "";
  showEditor();
};
