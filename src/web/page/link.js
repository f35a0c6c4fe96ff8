// Calls to the server, and the banner that says when it is away.

const token = new URLSearchParams(location.search).get("token");

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The response. Throws a Refusal, whose status is 0 if the server gave no answer. */
async function post(name, body = {}, signal = AbortSignal.timeout(15_000)) {
  let response;
  try {
    response = await fetch(`/api/${name}?token=${encodeURIComponent(token)}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
  } catch {
    throw new Refusal(0, "leanwatt is not answering.");
  }
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

const call = async (...parts) => (await post(...parts)).json();

/** The latest failure of watching and of saving, or null. */
const failures = { watch: null, save: null };

function showBanner() {
  const failure = failures.save ?? failures.watch;
  $("#banner").hidden = !failure;
  if (!failure) return;
  const kept = outbox.length > 0 ? `This browser keeps ${counted(outbox.length, "answer")}` : "";
  let parts = [`Not saved: ${failure.message}`, kept && `${kept}, and tries again.`];
  if (failure.status === 403) {
    parts = ["This address has expired. Open the one that leanwatt printed last.", kept && `${kept} for it.`];
  } else if (!failure.status) {
    parts = [
      "leanwatt is not answering. Start it again with the same command.",
      kept ? `${kept} until then.` : "Your labels are saved.",
    ];
  }
  $("#banner").textContent = parts.join(" ");
}

/** Waits for each change of the overview. A page that nobody sees asks for nothing. */
async function watch(show) {
  let waiting;
  document.addEventListener("visibilitychange", () => waiting?.abort());
  for (;;) {
    while (document.hidden && app.overview) {
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    }
    waiting = new AbortController();
    try {
      const since = failures.watch ? 0 : (app.overview?.version ?? 0);
      const signal = AbortSignal.any([waiting.signal, AbortSignal.timeout(75_000)]);
      app.overview = await call("watch", { since }, signal);
      failures.watch = null;
    } catch (failure) {
      if (waiting.signal.aborted) continue;
      failures.watch = failure;
    }
    showBanner();
    if (failures.watch?.status === 403) return;
    if (!failures.watch) show();
    await pause(failures.watch ? 2000 : 500);
  }
}
