// Small helpers. All the scripts of this folder are joined into one module, and share its names.
// Users' text reaches the page only as text nodes: the page's policy forbids writing HTML.

const $ = (selector) => document.querySelector(selector);

function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A name in a sentence, kept apart from the direction of the words around it. */
const named = (name) => el("bdi", {}, name);

/** Gives `node` the colour of a class. */
function tinted(node, { number }) {
  node.classList.add("tinted");
  node.style.setProperty("--hue", (250 + number * 137.5) % 360);
  return node;
}

const figure = (number) => number.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const score = (value) => value.toFixed(2);
const percent = (share) => (100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0);
/** Without letter case and accents. */
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

const lastShown = new Map();

/** Calls `show` unless it last showed the same `facts`. A page that does not change is not painted. */
function ifChanged(show, facts) {
  const state = JSON.stringify(facts);
  if (lastShown.get(show) === state) return;
  lastShown.set(show, state);
  show(facts);
}

/** The browser's storage, which users may have switched off or filled. */
function stored(kind, use) {
  try {
    return use(window[kind]);
  } catch {
    return null;
  }
}

/** What every part of the page may read. */
const app = {
  /** What the server said of itself, and its latest overview. */
  hello: null,
  overview: null,
  person: null,
  view: "queue",
};
