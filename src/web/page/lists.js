// Search, history and disagreements: lists of texts, each with the classes under it.

const longestPreview = 500;
let listRound = 0;

/** `text` with the words of `query` marked. A long one is cut around the first of them. */
function preview(text, query, isWhole) {
  const terms = query.split('"').flatMap((piece, i) => (i % 2 ? [piece] : piece.split(/\s+/)));
  const escaped = terms.filter((term) => term.trim()).map((term) => term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = escaped.length > 0 ? new RegExp(`(${escaped.join("|")})`, "iu") : /(?!)/;
  if (!isWhole && text.length > longestPreview) {
    const start = Math.max(0, Math.min(text.search(pattern) - 100, text.length - longestPreview));
    const end = start + longestPreview;
    text = (start > 0 ? "…" : "") + text.slice(start, end) + (end < text.length ? "…" : "");
  }
  return text.split(pattern).map((piece, i) => (i % 2 ? el("mark", {}, piece) : piece));
}

function picker(card, pick) {
  const { classes } = app.overview;
  if (classes.length > 8) {
    const select = el("select", { ariaLabel: "Class" }, el("option", { value: "", disabled: true }, "Choose a class"));
    select.append(...classes.map(({ name }) => el("option", { value: name }, name)));
    select.value = card.class ?? "";
    select.onchange = () => pick(select.value);
    return [select];
  }
  return classes.map((one) => {
    const button = el("button", { ariaPressed: String(one.name === card.class) }, named(one.name));
    button.onclick = () => pick(one.name);
    return tinted(button, one);
  });
}

function remarks(card) {
  const answers = (card.answers ?? []).flatMap(({ person, class: name }, i) => [
    i > 0 ? " · " : "",
    person === null ? "The file" : named(person),
    ": ",
    el("strong", {}, named(name)),
  ]);
  if (card.settled_by) return [...answers, answers.length > 0 ? " · " : "", "Settled by ", named(card.settled_by)];
  if (answers.length > 0) return answers;
  if (card.answered) return card.class ? [] : ["Skipped"];
  return card.class ? ["Labelled in the file"] : [];
}

function listItem(card, view, query) {
  const item = el("li", { className: "box" });
  let isWhole = false;
  const change = (fields, outcome) => {
    hand = hand.filter(({ id }) => id !== card.id);
    send(card, { ...fields, searched: view === "search" });
    Object.assign(card, outcome);
    showCard();
    const focused = [...item.querySelectorAll("button, select")].indexOf(document.activeElement);
    show();
    item.querySelectorAll("button, select")[focused]?.focus();
  };
  const pick = (name) =>
    view === "disagreements" || card.settled_by
      ? change({ action: "settle", class: name }, { class: name, settled_by: app.person })
      : change({ action: "label", class: name }, { class: name, answered: true });

  function show() {
    const clear = el("button", { className: "link", hidden: !card.answered || Boolean(card.settled_by) }, "Clear");
    clear.onclick = () => change({ action: "undo" }, { class: null, answered: false });
    const expand = el("button", { className: "link", hidden: isWhole || card.text.length <= longestPreview }, "Show all");
    expand.onclick = () => {
      isWhole = true;
      show();
    };
    const said = remarks(card);
    item.replaceChildren(
      el("p", { className: "body", dir: "auto" }, ...preview(card.text, query, isWhole)),
      expand,
      el("p", { className: "hint", hidden: said.length === 0 }, ...said),
      el("div", { className: "picker" }, ...picker(card, pick), clear),
    );
  }
  show();
  item.dataset.id = card.id;
  return item;
}

function listSummary(view, total, query) {
  if (view === "history") return total ? `${counted(total, "answer")}, the latest first. Pick another class to correct one.` : "No answers yet.";
  if (view === "disagreements") return total ? "These texts stay out of training until you pick their class." : "Nothing is left to settle.";
  if (!query.trim()) return "Find first examples of a rare class by the words that it would have.";
  return total ? `${counted(total, "text")} found.` : "No text has all of these words.";
}

async function loadList(isMore = false) {
  const { view } = app;
  const round = ++listRound;
  const query = { search: $("#query").value, history: $("#only").value }[view] ?? "";
  // Answers reorder a list, so more of it is read from its start, and what is on show is left out.
  const shown = new Set(isMore ? [...$("#cards").children].map((item) => item.dataset.id) : []);
  try {
    if (!failures.save) await syncing;
    let fresh = [];
    let [offset, total] = [0, 1];
    while (fresh.length < 15 && offset < total) {
      const page = await call("list", { list: view, person: app.person, query, offset });
      fresh = fresh.concat(page.cards.filter(({ id }) => !shown.has(id)));
      offset += page.cards.length;
      total = page.total;
    }
    if (round !== listRound) return;
    if (!isMore) $("#cards").replaceChildren();
    $("#cards").append(...fresh.map((card) => listItem(card, view, view === "search" ? query : "")));
    $("#list-summary").textContent = listSummary(view, total, query);
    $("#more").hidden = offset >= total;
  } catch (failure) {
    if (round === listRound) $("#list-summary").textContent = failure.message;
  }
}

function openList() {
  $("#query").hidden = app.view !== "search";
  $("#only").hidden = app.view !== "history";
  const options = app.overview.classes.map(({ name }) => el("option", { value: name }, name));
  $("#only").replaceChildren(el("option", { value: "" }, "All classes"), ...options);
  $("#cards").replaceChildren();
  $("#list-summary").textContent = "";
  $("#more").hidden = true;
  if (app.view === "search") $("#query").select();
  loadList();
}

let typing;
$("#query").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => app.view === "search" && loadList(), 200);
};
$("#only").onchange = () => loadList();
$("#more").onclick = () => loadList(true);
