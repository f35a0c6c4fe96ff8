// The classes under the text, and the keys that pick them.

const digits = "1234567890";
/** Which of the filtered classes Enter would pick. */
let picked = 0;

const labelAs = ({ name }) => answerCard({ action: "label", class: name });

/** Those that start with what was typed come first. */
function filteredClasses() {
  const typed = plain($("#filter").value.trim());
  const rank = ({ name }) => (plain(name) === typed ? 0 : plain(name).startsWith(typed) ? 1 : 2);
  return app.overview.classes
    .filter(({ name }) => plain(name).includes(typed))
    .sort((a, b) => rank(a) - rank(b));
}

async function addAndLabel() {
  const name = $("#filter").value.trim();
  const card = hand[0];
  try {
    await editClass({ action: "add", name });
    if (card === hand[0]) labelAs({ name });
    clearFilter();
  } catch (failure) {
    showStatus("refused", failure.message);
  }
}

function showChoices() {
  const typed = $("#filter").value.trim();
  const classes = filteredClasses();
  picked = Math.max(0, Math.min(picked, classes.length - 1));
  const buttons = classes.map((one, i) => {
    const isPicked = typed && i === picked;
    const key = typed ? (isPicked ? "↵" : "") : (digits[i] ?? "");
    const button = el("button", { className: isPicked ? "picked" : "" }, el("kbd", {}, key), named(one.name));
    button.onclick = () => labelAs(one);
    return tinted(button, one);
  });
  if (typed && !classes.some(({ name }) => name.toLowerCase() === typed.toLowerCase())) {
    const words = el("span", {}, "Add “", named(typed), "”");
    buttons.push(el("button", { id: "add-class", title: "Shift+Enter", onclick: addAndLabel }, el("kbd", {}, "+"), words));
  } else if (buttons.length === 0) {
    buttons.push(el("button", { onclick: openClasses }, el("kbd", {}, "+"), "Add the first classes"));
  }
  $("#choices").className = app.overview.classes.length > 8 ? "many" : "";
  $("#choices").replaceChildren(...buttons);
  $("#choices .picked")?.scrollIntoView({ block: "nearest" });
}

function clearFilter() {
  // A button that kept the focus would label the next text on Enter or Space.
  document.activeElement.blur();
  if (!$("#filter").value) return;
  $("#filter").value = "";
  showChoices();
}

function filterKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") {
    clearFilter();
  } else if (step) {
    picked += step;
    showChoices();
  } else if (event.key === "Enter" && $("#filter").value.trim()) {
    const one = filteredClasses()[picked];
    if (event.shiftKey) addAndLabel();
    else if (one) labelAs(one);
  } else {
    return;
  }
  event.preventDefault();
}

function queueKey(event) {
  const { key, code } = event;
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  // The top row counts as digits on any layout, French included.
  const digit = digits.indexOf(/^Digit/.test(code) && !event.shiftKey ? code.at(-1) : key);
  const scroll = { ArrowDown: 80, ArrowUp: -80 }[key];
  let act;
  if (isModified) {
    if (key === "z" && !event.altKey) act = undo;
  } else if (digit >= 0) {
    const one = app.overview.classes[digit];
    act = () => one && labelAs(one);
  } else if (scroll) {
    $("#reading").scrollBy(0, scroll);
    event.preventDefault();
  } else if (key === "ArrowRight") {
    act = $("#skip").onclick;
  } else if (key === "ArrowLeft") {
    act = undo;
  } else if (/^\S$/u.test(key) || key === "Process" || key === "Dead") {
    $("#filter").focus();
  }
  if (!act) return;
  event.preventDefault();
  // A key that is held down would label texts that nobody has read.
  if (!event.repeat) act();
}

$("#filter").oninput = () => {
  picked = 0;
  if (!$("#filter").value) $("#filter").blur();
  showChoices();
};
