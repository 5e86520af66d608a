// The user's page. It lies in a frame that can run nothing, so all that happens in it is done from out here.

const NUMBER = "data-scrapefit";
const COLOURS = ["#2563c9", "#d9660f", "#16996b", "#a855c9", "#d6407f", "#a08600", "#1aa5bd", "#8c6a4f"];
const colourAt = (position) => COLOURS[position % COLOURS.length];

const MARKS = `
  * { cursor: crosshair !important; }
  [data-pick-row] { outline: 1px dashed #7a8594 !important; outline-offset: 1px !important; }
  [data-pick-next] { outline: 2px dashed #1b2430 !important; outline-offset: 1px !important; }
  ${COLOURS.map((colour, at) => `[data-pick-colour="${at}"] { --pick: ${colour}; }`).join("\n")}
  [data-pick-colour] { outline: 2px solid var(--pick) !important; outline-offset: -1px !important; }
  [data-pick-selected] { box-shadow: inset 0 0 0 100vmax color-mix(in srgb, var(--pick) 18%, transparent) !important; }
  [data-pick-cursor] { outline: 3px solid #f5b400 !important; outline-offset: 0 !important; }
`;

class Frame {
  #frame;
  #onPick;
  #onMove;
  #elements = new Map();
  #marked = [];
  #cursor = null;

  constructor(frame, { onPick, onMove }) {
    this.#frame = frame;
    this.#onPick = onPick;
    this.#onMove = onMove;
  }

  // A blob's address has no token in it, and is never sent as a referrer.
  async show(html) {
    const address = URL.createObjectURL(new Blob([html], { type: "text/html;charset=utf-8" }));
    this.#frame.src = address;
    await this.#parsed(address);
    URL.revokeObjectURL(address);
    const page = this.#frame.contentDocument;
    // Through the prototype, since an element's name can stand in for any of the document's own methods.
    const numbered = [...Document.prototype.querySelectorAll.call(page, `[${NUMBER}]`)];
    this.#elements = new Map(numbered.map((element) => [Number(element.getAttribute(NUMBER)), element]));
    this.#marked = [];
    this.#cursor = null;
    const view = this.#frame.contentWindow;
    const marks = new view.CSSStyleSheet();
    marks.replaceSync(MARKS);
    page.adoptedStyleSheets = [marks];
    this.#listen(view);
  }

  // Not the load event: one picture from a slow site would hold everything up.
  async #parsed(address) {
    while (this.#frame.contentWindow.location.href !== address || this.#frame.contentDocument.readyState === "loading") {
      await new Promise((resume) => setTimeout(resume, 10));
    }
  }

  #listen(view) {
    for (const name of ["click", "auxclick", "mousedown", "submit", "dragstart"]) {
      view.addEventListener(name, (event) => event.preventDefault(), true);
    }
    view.addEventListener("mouseover", (event) => this.#point(event.target.closest(`[${NUMBER}]`)), true);
    view.addEventListener("mouseout", () => this.#point(null), true);
    view.addEventListener("click", (event) => {
      this.#point(event.target.closest(`[${NUMBER}]`));
      this.pick(event.shiftKey);
    }, true);
  }

  outline(block, selected) {
    for (const [element, name] of this.#marked) element.removeAttribute(name);
    this.#marked = [];
    const mark = (numbers, name, value = "") => {
      for (const element of numbers.map((number) => this.#elements.get(number)).filter(Boolean)) {
        element.setAttribute(name, value);
        this.#marked.push([element, name]);
      }
    };
    mark(block.rows.matches, "data-pick-row");
    mark(block.next.matches, "data-pick-next");
    // Where two columns read one element, the selected one shows, or else the first.
    const columns = block.columns.map((column, at) => ({ ...column, colour: at % COLOURS.length })).reverse();
    for (const column of columns) mark(column.matches, "data-pick-colour", column.colour);
    for (const column of columns.filter(({ id }) => id === selected)) {
      mark(column.matches, "data-pick-colour", column.colour);
      mark(column.matches, "data-pick-selected");
    }
  }

  // Brings the first row into view, if none is.
  reveal(block) {
    const numbers = block.rows.matches.length ? block.rows.matches : block.columns.flatMap(({ matches }) => matches);
    const first = this.#elements.get(numbers[0]);
    if (first && first.getBoundingClientRect().top > 0.8 * this.#frame.clientHeight) {
      first.scrollIntoView({ block: "center" });
    }
  }

  pick(extend) {
    if (this.#cursor) this.#onPick(Number(this.#cursor.getAttribute(NUMBER)), extend);
  }

  // To the next or the previous thing that shows a value; at first, to the first in view.
  step(by) {
    const values = [...this.#elements.values()].filter((element) => element === this.#cursor || showsAValue(element));
    const at = this.#cursor
      ? values.indexOf(this.#cursor) + by
      : values.findIndex((element) => element.getBoundingClientRect().top >= 0);
    this.#moveTo(values[Math.max(0, Math.min(at, values.length - 1))]);
  }

  widen() {
    this.#moveTo(this.#cursor?.parentElement.closest(`body [${NUMBER}]`));
  }

  narrow() {
    this.#moveTo([...(this.#cursor?.children ?? [])].find((child) => child.checkVisibility()));
  }

  #moveTo(element) {
    if (!element) return;
    this.#point(element);
    element.scrollIntoView({ block: "nearest" });
    this.#onMove(`${element.localName}: ${(element.innerText || element.alt || "").trim().slice(0, 80)}`);
  }

  #point(element) {
    this.#cursor?.removeAttribute("data-pick-cursor");
    this.#cursor = element;
    element?.setAttribute("data-pick-cursor", "");
  }
}

function showsAValue(element) {
  const hasOwnText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const isAControl = element.matches("img, input, a, button") && !element.textContent.trim();
  return (hasOwnText || isAControl) && element.checkVisibility();
}
