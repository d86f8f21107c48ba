// Building the page. Text only ever goes in as text.

export const byId = (id) => document.getElementById(id);

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== null && child !== false));
  return element;
}

/** `choices` are values, or [value, label] pairs. The choice is kept if it is still there. */
export function fillSelect(select, choices, wanted = select.value) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  redraw(select, ...pairs.map(([value, label]) => new Option(label, value)));
  if (pairs.some(([value]) => String(value) === String(wanted))) select.value = wanted;
}

/** Each row is `{ cells, best }`, and its first cell is its heading. */
export function table(label, headings, rows) {
  const line = ({ cells: [first, ...rest], best }) =>
    make("tr", { class: best ? "best" : false },
      make("th", { scope: "row" }, first), rest.map((cell) => make("td", {}, cell)));
  return make("table", { "aria-label": label },
    make("thead", {}, make("tr", {}, headings.map((text) => make("th", { scope: "col" }, text)))),
    make("tbody", {}, rows.map(line)));
}

export function setWaiting(status, text) {
  status.textContent = text;
  status.classList.toggle("waiting", Boolean(text));
}

export const button = (text, onclick, look = false) => make("button", { type: "button", class: look, onclick }, text);

/** A request that failed on the way, and not for what it asked, can be tried again. */
export function showError(place, error, retry) {
  const isRefusal = error?.status >= 400 && error.status < 429;
  place.replaceChildren(...(error ? [error.message, " "] : []), ...(error && !isRefusal ? [button("Try again", retry)] : []));
}

export const folded = (summary, ...children) => make("details", {}, make("summary", {}, summary), ...children);

/** Show on the control that was pressed that it is waiting, until `work` is done. */
export async function waitingOn(control, work) {
  control?.classList.add("waiting");
  try {
    return await work;
  } finally {
    control?.classList.remove("waiting");
  }
}

/** A callback that writes a request's progress into `place`. */
export const writingTo = (place) => (text) => (place.textContent = text);

/** The second press of a double click would land on whatever has taken the first one's place. */
export const ignoreDoubleClicks = (root) => root.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);

const choicesIn = (element) => `${[...element.querySelectorAll("select")].map((select) => select.value)}`;
const looksLike = (one, other) => one.isEqualNode(other) && choicesIn(one) === choicesIn(other);

/** Redraw some controls only if they have changed, as that would close a list that is open. The focus is kept. */
export function redraw(place, ...children) {
  if (children.length === place.children.length && children.every((child, at) => looksLike(child, place.children[at]))) return;
  const focused = place.contains(document.activeElement) && document.activeElement.id;
  place.replaceChildren(...children);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

/** One of the browser's stores. It may be full, or so blocked that even to name it throws. */
const storeNamed = (name) => ({
  get(key) {
    try {
      return window[name].getItem(key);
    } catch {
      return null;
    }
  },
  set(key, text) {
    try {
      if (text === null) window[name].removeItem(key);
      else window[name].setItem(key, text);
    } catch {
      // The page works all the same, until it is reloaded.
    }
  },
});

export const kept = storeNamed("localStorage");
export const keptForThisTab = storeNamed("sessionStorage");
