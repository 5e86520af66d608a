// The job and its preview. Text from the user's page is only ever set as text.

const byId = (id) => document.getElementById(id);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function showStatus(message, { isProblem = false, offers = [] } = {}) {
  byId("status").classList.toggle("problem", isProblem);
  byId("message").textContent = message;
  byId("offers").replaceChildren(...offers.map(({ label, action }) => {
    const button = make("button", { type: "button" }, label);
    button.dataset.action = action;
    return button;
  }));
}

function showPanel(state) {
  const { block, file } = state;
  byId("levels").replaceChildren(...Array.from({ length: state.levels > 1 ? state.levels : 0 }, (_, level) => {
    const button = make("button", { type: "button" }, ["List", "Followed page"][level] ?? `Followed page ${level}`);
    Object.assign(button.dataset, { action: "open", level });
    if (level === state.level) button.setAttribute("aria-current", "page");
    return button;
  }));
  byId("undo").disabled = !state.canUndo;
  byId("show-job").textContent = file.name.split(/[\\/]/).pop() + (file.isSaved ? "" : " •");
  byId("job").textContent = file.text;
  byId("run").hidden = !file.isSaved;
  byId("command").textContent = state.command;
  byId("no-page").hidden = Boolean(block);
  byId("rules").hidden = !block;
  if (!block) return;
  byId("address").textContent = readable(block.address);
  byId("rows-key").textContent = block.rows.key;
  fill(byId("rows"), block.rows.selector);
  fill(byId("new-field"), "");
  byId("next-rule").hidden = !block.next.isSet;
  fill(byId("next"), block.next.selector);
  byId("next-note").textContent = block.next.note;
  byId("follow-rule").hidden = !block.follow;
  byId("follow").textContent = block.follow;
  showColumns(block);
  showPreview(block);
}

// What the user is typing, or has typed wrong, stays for them to finish.
function fill(input, value) {
  const isBeingTyped = input === document.activeElement && input.value !== input.dataset.sent;
  if (!input.hasAttribute("aria-invalid") && !(isBeingTyped && input.value !== input.defaultValue)) input.value = value;
  input.defaultValue = value;
}

// The lines are kept and filled again, so that the keyboard's focus stays where it is.
function showColumns(block) {
  const list = byId("columns");
  while (list.children.length > block.columns.length) list.lastElementChild.remove();
  while (list.children.length < block.columns.length) list.append(byId("column").content.firstElementChild.cloneNode(true));
  block.columns.forEach((column, at) => {
    const line = list.children[at];
    const part = (name, label) => {
      const element = line.querySelector(`.${name}`);
      if (label) element.setAttribute("aria-label", `${label} ${column.name}`);
      return element;
    };
    line.dataset.column = column.id;
    line.style.setProperty("--colour", colourAt(at));
    fill(part("name", "Name of"), column.name);
    fill(part("selector", "Selector of"), column.selector ?? "");
    part("selector").disabled = column.selector === null;
    part("selector").placeholder = column.selector === null ? `from the ${block.rows.key}` : "";
    part("filled").textContent = column.filled === null ? "" : `${column.filled}×`;
    part("filled").title = `It has a value in ${column.filled} of the rows.`;
    const inferred = block.preview.columns.find(({ name }) => name === column.name)?.type;
    part("type", "Type of").options[0].textContent = column.type || !inferred ? "automatic" : `(${inferred})`;
    part("type").value = column.type;
    part("target", "Predict").setAttribute("aria-pressed", column.isTarget);
    part("remove", "Remove");
    part("problem").textContent = column.problem && `${column.problem} Select it, and click its value on the page.`;
  });
}

function showSelection(selected) {
  for (const line of byId("columns").children) {
    line.classList.toggle("selected", line.dataset.column === selected);
    if (line.dataset.column === selected) line.scrollIntoView({ block: "nearest" });
  }
}

function showPreview({ preview, columns }) {
  byId("count").textContent = preview.count ? `${preview.count} ${preview.count === 1 ? "row" : "rows"}` : "";
  byId("preview-problem").textContent = preview.problem;
  const headings = preview.columns.map(({ name, type, unit }) => {
    const heading = make("th", { scope: "col", className: type }, name, make("small", {}, `${type} ${unit}`));
    const at = columns.findIndex((column) => column.name === name);
    if (at >= 0) heading.style.setProperty("--colour", colourAt(at));
    return heading;
  });
  const rows = preview.rows.map((cells) => make("tr", {}, ...cells.map((text, at) => {
    const className = `${preview.columns[at].type} ${text === null ? "missing" : ""}`;
    return make("td", { className, title: text ?? "missing" }, text ?? "–");
  })));
  byId("preview").firstElementChild.replaceChildren(make("thead", {}, make("tr", {}, ...headings)), make("tbody", {}, ...rows));
}

function showTab(name) {
  for (const each of ["preview", "job"]) {
    byId(each).hidden = each !== name;
    byId(`show-${each}`).setAttribute("aria-pressed", each === name);
  }
}

function readable(address) {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}
