// Building the page. Text only ever goes in as text.

/** @typedef {Node | string | null | false} Child */
/** @typedef {Record<string, string | number | boolean | ((event: any) => unknown)>} Attributes */
/** @typedef {(control: HTMLElement) => unknown} Press */

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

/**
 * Give the element that `selector` picks, which the page's own HTML promises is a `Kind`.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} Kind
 * @param {ParentNode} [root]
 */
export function find(selector, Kind, root = document) {
  const found = root.querySelector(selector);
  if (found instanceof Kind) return found;
  throw new Error(`The page has no ${selector}.`);
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * Join the names of classes, but for those that are false.
 * @param {...unknown} names
 */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  element.append(...children.flat().filter((child) => child !== null && child !== false));
  return element;
}

/**
 * `choices` are values, or [value, label] pairs. The choice is kept if it is still there.
 * @param {HTMLSelectElement} select
 * @param {(Choice | Choice[])[]} choices
 * @param {Choice | null} [wanted]
 */
export function fillSelect(select, choices, wanted = select.value) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  redraw(select, ...pairs.map(([value, label]) => new Option(`${label}`, `${value}`)));
  if (pairs.some(([value]) => String(value) === String(wanted))) select.value = `${wanted}`;
}

/**
 * Make a list to choose from, with its label.
 * @param {string} id
 * @param {string} label
 * @param {(Choice | Choice[])[]} choices
 * @param {Choice} value
 * @param {(choice: string) => unknown} choose
 */
export function box(id, label, choices, value, choose) {
  const select = make("select", { id });
  select.addEventListener("change", () => choose(select.value));
  fillSelect(select, choices, value);
  return make("label", {}, `${label} `, select);
}

/** @typedef {{ cells: Child[], best?: boolean }} Row */

/**
 * A row's first cell is its heading. A table that is too wide scrolls by itself.
 * @param {string} label
 * @param {string[]} headings
 * @param {Row[]} rows
 */
export function table(label, headings, rows) {
  /** @param {Row} row */
  const line = ({ cells: [first, ...rest], best }) =>
    make(
      "tr",
      { class: best ? "best" : false },
      make("th", { scope: "row" }, first),
      rest.map((cell) => make("td", {}, cell)),
    );
  return make(
    "div",
    { class: "scrolls" },
    make(
      "table",
      { "aria-label": label },
      make(
        "thead",
        {},
        make(
          "tr",
          {},
          headings.map((text) => make("th", { scope: "col" }, text)),
        ),
      ),
      make("tbody", {}, rows.map(line)),
    ),
  );
}

/**
 * @param {HTMLElement} status
 * @param {string} text
 */
export function setWaiting(status, text) {
  status.textContent = text;
  status.classList.toggle("waiting", Boolean(text));
}

/**
 * @param {string} text
 * @param {Press} press
 */
export const button = (text, press, look = "") =>
  make("button", { type: "button", class: look, onclick: (event) => press(event.currentTarget) }, text);

/**
 * A request that failed on the way, and not for what it asked, can be tried again.
 * @param {HTMLElement} place
 * @param {Failure | null} error
 * @param {Press} [retry]
 */
export function showError(place, error, retry) {
  const status = error?.status ?? 0;
  const isRefusal = status >= 400 && status < 429;
  place.replaceChildren(
    ...(error ? [error.message, " "] : []),
    ...(error && retry && !isRefusal ? [button("Try again", retry)] : []),
  );
}

/**
 * @param {string} summary
 * @param {...(Child | Child[])} children
 */
export const folded = (summary, ...children) => make("details", {}, make("summary", {}, summary), ...children);

/**
 * Show on the control that was pressed that it is waiting, until `work` is done.
 * @template T
 * @param {HTMLElement | null | undefined} control
 * @param {Promise<T>} work
 */
export async function waitingOn(control, work) {
  control?.classList.add("waiting");
  try {
    return await work;
  } finally {
    control?.classList.remove("waiting");
  }
}

/**
 * A callback that writes a request's progress into `place`.
 * @param {HTMLElement} place
 * @returns {(text: string) => void}
 */
export const writingTo = (place) => (text) => place.replaceChildren(text);

/**
 * The second press of a double click would land on whatever has taken the first one's place. A `repeats` control may take it.
 * @param {HTMLElement} root
 */
export function ignoreDoubleClicks(root) {
  let before = { timeStamp: Number.NEGATIVE_INFINITY, x: 0, y: 0 };
  const ignore = (/** @type {MouseEvent} */ event) => {
    // A phone may not count its taps, so there a double one is told by its time and place.
    const isClose =
      event.timeStamp - before.timeStamp < DOUBLE_TAP.milliseconds &&
      Math.hypot(event.x - before.x, event.y - before.y) < DOUBLE_TAP.pixels;
    const isSecond = matchMedia("(pointer: coarse)").matches ? event.detail > 0 && isClose : event.detail > 1;
    before = event;
    if (!isSecond || (event.target instanceof Element && event.target.closest(".repeats"))) return;
    event.stopPropagation();
    event.preventDefault();
  };
  root.addEventListener("click", ignore, true);
}

/** @param {Element} element */
const choicesIn = (element) => `${[...element.querySelectorAll("select")].map((select) => select.value)}`;
/**
 * @param {Element} one
 * @param {Element} other
 */
const looksLike = (one, other) => one.isEqualNode(other) && choicesIn(one) === choicesIn(other);

/**
 * Redraw some controls only if they have changed, as that would close a list that is open. The focus is kept.
 * @param {Element} place
 * @param {...Element} children
 */
export function redraw(place, ...children) {
  if (children.length === place.children.length && children.every((child, at) => looksLike(child, place.children[at])))
    return;
  const focused = place.contains(document.activeElement) && document.activeElement?.id;
  place.replaceChildren(...children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
