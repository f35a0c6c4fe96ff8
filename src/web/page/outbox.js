// Answers that the server has not confirmed. They outlast a reload, and are sent until it does.

const outbox = [];
const storageKey = (name) => `leanwatt:${app.hello.id}:${name}`;
const answerKey = (answer) => storageKey(`answer:${answer.request}`);

/** This page's name at the server, which keeps its texts from other pages. */
const seat = stored("sessionStorage", (storage) => (storage.seat ??= randomId())) ?? randomId();

function loadOutbox() {
  const entries = stored("localStorage", Object.entries) ?? [];
  const own = entries.filter(([key]) => key.startsWith(storageKey("answer:")));
  outbox.push(...own.map(([, value]) => JSON.parse(value)).sort((a, b) => a.order - b.order));
}

function showStatus(kind, ...parts) {
  $("#status").className = kind;
  $("#status").replaceChildren(...parts);
}

/** `fields` are the `action`, and for some a `class` and `searched`. */
function send(card, fields) {
  const order = Math.max(Date.now(), (outbox.at(-1)?.order ?? 0) + 1);
  const answer = { request: randomId() + randomId(), order, person: app.person, text: card.id, ...fields };
  outbox.push(answer);
  stored("localStorage", (storage) => storage.setItem(answerKey(answer), JSON.stringify(answer)));
  showStatus("", "Saving…");
  showBanner();
  return sync();
}

function confirmed(answers, refused) {
  outbox.splice(0, answers.length);
  for (const answer of answers) stored("localStorage", (storage) => storage.removeItem(answerKey(answer)));
  const last = answers.at(-1);
  if (refused.length > 0) {
    showStatus("refused", refused[0]);
  } else if (last && outbox.length === 0) {
    const words = { skip: ["Skipped"], undo: ["Undone"] }[last.action];
    showStatus("saved", ...(words ?? ["Saved as ", named(last.class)]));
  }
}

let syncing = null;

/** Sends the outbox, and tops up the hand. It ends once the outbox is empty. */
function sync() {
  syncing ??= deliver().finally(() => (syncing = null));
  return syncing;
}

async function deliver() {
  do {
    await pause(25); // The next text is painted first.
    const answers = outbox.slice(0, 200);
    try {
      const held = hand.map((card) => card.id);
      const reply = await call("answer", { seat, person: app.person, hand: held, answers });
      failures.save = null;
      confirmed(answers, reply.refused);
      takeHand(reply.hand);
    } catch (failure) {
      failures.save = failure;
      if (outbox.length > 0) showStatus("refused", "Not saved yet");
    }
    showBanner();
    if (failures.save?.status === 403) return;
    if (failures.save) await pause(1500);
  } while (outbox.length > 0 || failures.save);
}

addEventListener("beforeunload", (event) => {
  if (failures.save && outbox.length > 0) event.preventDefault();
});
