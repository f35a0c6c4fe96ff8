// One text at a time. The page holds the next few, so that it never waits for the server.

/** The first is on show. */
let hand = [];
let isDealt = false;
/** What this page has answered in the queue, the latest last. */
const answered = [];
let showsContext = false;

function takeHand(dealt) {
  const waiting = new Map(outbox.map(({ text, action }) => [text, action]));
  const isIn = (cards, { id }) => cards.some((card) => card.id === id);
  // The text on show never changes under the reader's eyes.
  hand = hand.filter((card, i) => i === 0 || isIn(dealt, card) || waiting.get(card.id) === "undo");
  hand.push(...dealt.filter((card) => !isIn(hand, card) && !waiting.has(card.id)));
  isDealt = true;
  showCard();
}

function aboutCard({ rows, cut }) {
  return [rows > 1 && `This text is in ${figure(rows)} rows.`, cut && "Only its start is shown."]
    .filter(Boolean)
    .join(" ");
}

function showCard() {
  const isSpent = !hand[0] && isDealt && outbox.length === 0;
  ifChanged(paintCard, { id: hand[0]?.id, isSpent, showsContext });
}

function paintCard({ isSpent }) {
  const card = hand[0];
  $("#no-text").hidden = Boolean(card);
  $("#no-text").textContent = isSpent ? "No texts are left for you. Finish when you are ready." : "Waiting for leanwatt…";
  $("#skip").disabled = !card;
  $("#reading").scrollTop = 0;
  $("#text").textContent = card?.text ?? "";
  $("#text").hidden = !card;
  $("#text").className = card?.text.length > 400 ? "long" : "";
  $("#about-text").textContent = card ? aboutCard(card) : "";
  const cells = (showsContext && card ? card.context : []).map((value, i) =>
    el("div", {}, el("dt", {}, named(app.hello.context[i])), el("dd", {}, named(value || "–"))),
  );
  $("#context").replaceChildren(...cells);
  $("#context").hidden = cells.length === 0;
  $("#toggle-context").hidden = !card || app.hello.context.length === 0;
  $("#toggle-context").textContent = `${showsContext ? "Hide" : "Show"} other columns`;
  $("#toggle-context").ariaExpanded = String(showsContext);
}

function answerCard(fields) {
  const card = hand.shift();
  if (!card) return;
  answered.push(card);
  send(card, fields);
  showCard();
  clearFilter();
}

/** After a reload, what there is to undo is in the history. */
async function latestAnswer() {
  if (failures.save) return null;
  await syncing;
  const history = await call("list", { list: "history", person: app.person }).catch(() => null);
  return history?.cards[0];
}

async function undo() {
  const card = answered.pop() ?? (await latestAnswer());
  if (!card) return showStatus("", "There is nothing to undo.");
  hand = [card, ...hand.filter(({ id }) => id !== card.id)];
  send(card, { action: "undo" });
  showCard();
}

$("#skip").onclick = () => answerCard({ action: "skip" });
$("#undo").onclick = undo;
$("#toggle-context").onclick = () => {
  showsContext = !showsContext;
  showCard();
};
