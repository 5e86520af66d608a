// What a person does to a page: clicking, filling in and scrolling. Elements go by their ids in the last markup.
const CLICKABLE = 'a, button, input, summary, [role=button], [onclick]';
const DISABLED = ':disabled, [disabled], [aria-disabled=true], [inert]';
const DISABLED_CLASS = /(^|[-_])disabled$/i;  // not `disabled:opacity-50`, which only styles that state
const SCREEN = 0.8;  // of its height, so that one view of a list overlaps the next
const SMALLEST_LIST_PX = 100;

function isShown(element) {
  return element.isConnected && element.checkVisibility({visibilityProperty: true});
}

function isDisabled(element) {
  const parts = [element, clickTarget(element), element.closest('li')].filter(Boolean);
  return Boolean(element.closest('button:disabled'))
    || parts.some(part => part.matches(DISABLED) || [...part.classList].some(name => DISABLED_CLASS.test(name)));
}

function clickTarget(element) {
  return element.closest('a, button') ? element : element.querySelector(CLICKABLE) ?? element;
}

const isUsable = element => isShown(element) && !isDisabled(element);

// Whether one of them is visible and enabled; null if one has left the page since the markup was taken.
function canClick(ids) {
  const elements = ids.map(id => elementsById.get(id));
  return elements.every(element => element?.isConnected) ? elements.some(isUsable) : null;
}

function click(ids) {
  if (!canClick(ids)) return canClick(ids);
  const target = clickTarget(ids.map(id => elementsById.get(id)).find(isUsable));
  const opener = target.closest('a[target=_blank], form[target=_blank]');
  if (opener) opener.target = '_self';
  beginAction();
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    const Kind = type.startsWith('pointer') ? PointerEvent : MouseEvent;
    target.dispatchEvent(new Kind(type, {bubbles: true, cancelable: true, composed: true, view: window, detail: 1}));
  }
  return true;
}

function controlAt(id) {
  const element = elementsById.get(id);
  return element?.control ?? element;  // a label stands for its control
}

// A select or a checkbox is often hidden behind a prettier one, which follows it.
function describeControl(id) {
  const control = controlAt(id);
  if (!control?.isConnected || control.matches(':disabled')) return null;
  if (control.localName === 'select') {
    const options = [...control.options].map(each => ({value: each.value, text: each.label}));
    return {kind: 'select', takes_many: control.multiple, options};
  }
  if (['checkbox', 'radio'].includes(control.type)) {
    const options = [{value: control.value, text: control.labels?.[0]?.textContent ?? ''}];
    return {kind: control.type, takes_many: control.type === 'checkbox', options};
  }
  const takesText = control.matches('input, textarea') || control.isContentEditable;
  return takesText && isShown(control) ? {kind: 'text', takes_many: false} : null;
}

function notify(control, types) {
  for (const type of types) control.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
}

function choose({id, positions}) {
  const control = controlAt(id);
  beginAction();
  [...control.options].forEach((option, position) => { option.selected = positions.includes(position); });
  notify(control, ['input', 'change']);
}

function check({id, isChecked}) {
  beginAction();
  if (controlAt(id).checked !== isChecked) controlAt(id).click();
}

// Returns whether the control took the text: a date or a number takes only its own kind.
function enter({id, text}) {
  const control = controlAt(id);
  beginAction();
  control.focus();
  notify(control, ['keydown']);
  if (control.isContentEditable) control.textContent = text;
  // Through the prototype, since React takes a plain assignment for its own and reports no change.
  else Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), 'value').set.call(control, text);
  const isTaken = control.isContentEditable || control.value !== '' || text === '';
  notify(control, ['input', 'keyup', 'change']);
  control.blur();
  return isTaken;
}

function* elementsIn(root) {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    if (shadowOf(element)) yield* elementsIn(shadowOf(element));
  }
}

function canScroll(box) {
  if (box.scrollHeight <= box.clientHeight + 1 || !box.clientHeight) return false;
  const overflow = getComputedStyle(box).overflowY;
  return box === document.scrollingElement || ['auto', 'scroll'].includes(overflow)
    || (overflow === 'hidden' && box.clientHeight >= SMALLEST_LIST_PX);  // it may have a scrollbar made by script
}

let scrolls = [];

// A scroll goes to the end as it is now. What is loaded on the way is left for the next.
function beginScroll() {
  scrolls = [...elementsIn(document)].filter(canScroll).map(box => ({box, end: box.scrollHeight, requestsMade}));
  beginAction();
  window.dispatchEvent(new Event('scroll'));  // for a page that is too short to move
}

// Returns whether anything moved.
function scrollOneScreen() {
  const starts = scrolls.map(({box}) => box.scrollTop);
  const tops = scrolls.map((scroll, at) => {
    const {box} = scroll, screen = box.clientHeight;
    // A virtual list guesses its height, and corrects that as it measures its rows.
    const isFarFromEnd = starts[at] + 2 * screen < scroll.end;
    if (isFarFromEnd && scroll.requestsMade === requestsMade) scroll.end = box.scrollHeight;
    return Math.max(starts[at], Math.min(starts[at] + SCREEN * screen, scroll.end - screen));
  });
  scrolls.forEach(({box}, at) => box.scrollTo({top: tops[at], behavior: 'instant'}));
  const hasMoved = scrolls.some(({box}, at) => box.scrollTop > starts[at]);
  if (hasMoved) beginAction();
  return hasMoved;
}

function isAboveTheEnd() {
  return scrolls.some(({box}) => box.scrollTop + box.clientHeight + 1 < box.scrollHeight);
}

Object.defineProperty(window, '__scrapefit', {
  value: {
    activity, markup, idOf, isShown, canClick, click, describeControl, choose, check, enter,
    beginScroll, scrollOneScreen, isAboveTheEnd,
  },
});
