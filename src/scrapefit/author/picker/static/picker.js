// Sends what the user does to the server, and shows what comes back.

const token = new URLSearchParams(location.search).get("token");
const PROMPTS = {
  next: "Click the link to the next page.",
  follow: "Click a link that leads to a row's own page.",
};
const FETCHING = new Set(["show", "open", "follow", "render"]);

let state = null;
let selected = null;
let mode = null; // "next" or "follow", while the next click is to give that link
let lastElement = -1; // what an offer, such as to take the whole table, is about
let pending = Promise.resolve();

const frame = new Frame(byId("frame"), {
  onPick(element, extend) {
    byId("stage").focus({ preventScroll: true });
    lastElement = element;
    act({ name: mode ?? (extend ? "extend" : "click"), element });
    setMode(null);
  },
  onMove(description) {
    byId("cursor").textContent = description;
  },
});

async function ask(path, body = {}) {
  const response = await fetch(path, { method: "POST", headers: { "X-Token": token }, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Actions wait their turn, so that each works on what the one before it left.
function act(action, input = null) {
  document.body.setAttribute("aria-busy", "true");
  const mine = pending = pending.then(async () => {
    if (FETCHING.has(action.name)) showStatus("Opening the page…");
    try {
      await show(await ask("/act", { ...action, selected }), input);
    } catch (error) {
      showStatus(`The picker does not answer (${error.message}). Is it still running?`, { isProblem: true });
    }
    if (pending === mine) document.body.removeAttribute("aria-busy");
  });
}

async function show(answer, input) {
  const isNewPage = answer.block && answer.pageId !== (state?.block && state.pageId);
  if (isNewPage) await frame.show((await ask("/page")).html);
  for (const each of document.querySelectorAll("[aria-invalid]")) each.removeAttribute("aria-invalid");
  if (answer.isProblem) input?.setAttribute("aria-invalid", "true");
  state = answer;
  showPanel(state);
  select(state.selected);
  if (isNewPage) frame.reveal(state.block);
  if (mode) return;
  if (state.block?.isShell && !state.isProblem) {
    const offers = [{ label: "Load it in a browser", action: "render" }];
    showStatus("The page is an empty shell that scripts fill in.", { isProblem: true, offers });
  } else {
    showStatus(state.message || hint(), state);
  }
}

function hint() {
  const column = state.block?.columns.find(({ id }) => id === selected);
  if (column?.filled === 0) return `Click a value of ${column.name} on the page.`;
  if (column?.selector) return `Click a match of ${column.name} to leave it out, or one that it missed to add it.`;
  return "Click a value on the page to add a field.";
}

function select(column) {
  selected = column;
  showSelection(selected);
  if (state.block) frame.outline(state.block, selected);
}

function setMode(name) {
  mode = name;
  for (const each of Object.keys(PROMPTS)) byId(`mode-${each}`).setAttribute("aria-pressed", each === mode);
  if (!mode) return;
  showStatus(PROMPTS[mode]);
  byId("stage").focus();
}

function toggleMode(name) {
  setMode(mode === name ? null : name);
  if (!mode) showStatus(hint());
}

const columnOf = (element) => element.closest("#columns li")?.dataset.column;

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { action, level } = button.dataset;
  if (action) {
    if (button.closest("#offers, #levels")) byId("stage").focus(); // the button is about to go
    act({ name: action, element: lastElement, level: Number(level ?? 0) });
  } else if (columnOf(button)) {
    act({ name: button.matches(".target") ? "target" : "remove", column: columnOf(button) });
  } else if (button.id.startsWith("mode-")) {
    toggleMode(button.id.slice("mode-".length));
  } else {
    showTab(button.id.slice("show-".length));
  }
});

function send(input) {
  const column = columnOf(input);
  const ofAColumn = { name: "rename", selector: "selector", type: "retype" }[input.className];
  const ofTheBlock = { rows: `edit-${state.block.rows.key}`, next: "edit-next", "new-field": "new-field" }[input.id];
  if (input.value === input.dataset.sent || (input.id === "new-field" && !input.value.trim())) return;
  input.dataset.sent = input.value;
  act({ name: column ? ofAColumn : ofTheBlock, column: column ?? "", text: input.value }, input);
}

byId("rules").addEventListener("change", ({ target }) => send(target));
byId("rules").addEventListener("input", ({ target }) => delete target.dataset.sent);

for (const name of ["focusin", "click"]) {
  byId("columns").addEventListener(name, ({ target }) => {
    if (!columnOf(target) || columnOf(target) === selected) return;
    select(columnOf(target));
    if (!mode) showStatus(hint());
  });
}

byId("stage").addEventListener("keydown", (event) => {
  const move = {
    ArrowDown: () => frame.step(1),
    ArrowUp: () => frame.step(-1),
    PageDown: () => frame.step(15),
    PageUp: () => frame.step(-15),
    Home: () => frame.step(-Infinity),
    End: () => frame.step(Infinity),
    ArrowLeft: () => frame.widen(),
    ArrowRight: () => frame.narrow(),
    Enter: () => frame.pick(event.shiftKey),
    " ": () => frame.pick(event.shiftKey),
  }[event.key];
  if (!move || event.target !== byId("stage")) return;
  event.preventDefault();
  move();
});

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target.matches("input, select");
  if (event.ctrlKey || event.metaKey) {
    if (key !== "s" && (key !== "z" || isTyping)) return;
    event.preventDefault();
    if (isTyping && event.target.matches("input") && event.target.value !== event.target.defaultValue) send(event.target);
    act({ name: key === "s" ? "save" : "undo" });
  } else if (key === "escape" && state) {
    if (event.target.matches("input")) {
      event.target.value = event.target.defaultValue;
      event.target.removeAttribute("aria-invalid");
    }
    setMode(null);
    select(null);
    showStatus(hint());
    byId("stage").focus();
  } else if (!isTyping && !event.altKey && (key === "n" || key === "f")) {
    toggleMode(key === "n" ? "next" : "follow");
  }
});

act({ name: "show" });
byId("stage").focus();
