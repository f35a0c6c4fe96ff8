// Views, the person's name, and the start.

function showView(view) {
  app.view = view;
  for (const tab of document.querySelectorAll("nav button")) {
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
  $("#queue").hidden = view !== "queue";
  $("#lists").hidden = view === "queue";
  if (outbox.length === 0) showStatus("");
  if (view === "queue") document.activeElement.blur();
  else openList();
}

function showClassNames() {
  showChoices();
  if (app.view !== "queue") openList();
}

function showOverview() {
  const { classes, disputed } = app.overview;
  showPanel(app.overview);
  showFinish();
  $("#disputed").textContent = figure(disputed);
  $("#disputed").hidden = disputed === 0;
  $("[data-view=disagreements]").hidden = disputed === 0 && app.hello.overlap === 0 && app.view !== "disagreements";
  ifChanged(showClassNames, classes.map(({ name }) => name));
  // Another person's label may be a text for this one.
  if (app.person && hand.length === 0) sync();
}

async function setPerson(name) {
  if (!failures.save) await syncing;
  if (app.person && app.person !== name) {
    hand = [];
    answered.length = 0;
  }
  app.person = name;
  $("#person").textContent = name;
  stored("localStorage", (storage) => storage.setItem(storageKey("person"), name));
  sync();
}

function askName() {
  $("#name").value = app.person ?? "";
  $("#name-dialog").showModal();
}

function onKey(event) {
  if (!app.overview || !app.person || event.isComposing || $("dialog[open]")) return;
  const isTyping = event.target.matches("input, select");
  if (event.target === $("#filter")) {
    filterKey(event);
  } else if (event.key === "Escape") {
    showView("queue");
  } else if (event.key === "/" && !isTyping) {
    event.preventDefault();
    showView("search");
  } else if (app.view === "queue") {
    queueKey(event);
  }
}

async function greet() {
  for (;;) {
    try {
      return await Promise.all([call("hello"), call("watch")]);
    } catch (failure) {
      failures.watch = failure;
      showBanner();
      await pause(2000);
    }
  }
}

[app.hello, app.overview] = await greet();
document.title = `${app.hello.file} · leanwatt`;
$("#file").textContent = app.hello.file;
$("#format").value = app.hello.format;
showsContext = app.hello.shows_context;

for (const tab of document.querySelectorAll("nav button")) tab.onclick = () => showView(tab.dataset.view);
for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
$("#person").onclick = askName;
$("#name-dialog form").onsubmit = async (event) => {
  event.preventDefault();
  await setPerson($("#name").value.replace(/\s+/g, " ").trim());
  $("#name-dialog").close();
  showView("queue");
};
$("#name-dialog").onclose = () => app.person || askName();
addEventListener("keydown", onKey);

loadOutbox();
const knownName = stored("localStorage", (storage) => storage.getItem(storageKey("person"))) ?? app.hello.person;
if (knownName) await setPerson(knownName);
else askName();
showOverview();
watch(showOverview);
