// The one set of controls for your table, which moves to the screen on show.

import { failure, oneAtATime } from "../state/api.js";
import { choiceOf, differences, RULES } from "../state/rules.js";
import { DIFFERENT, table } from "../state/table.js";
import { callName } from "../state/words.js";
import { button, byId, table as drawTable, fillSelect, find, make, redraw, showError } from "./dom.js";

/** @typedef {{ nameOf: (opponent: number) => string, onChange: () => unknown }} View */

const root = byId("your-table");
/** The players and the rule set, which a form may show above the rest. */
const chief = byId("chief-choices");
const latest = oneAtATime();
/** @type {View} */
let view = { nameOf: String, onChange: () => {} };

/** @param {string} name */
const control = (name) => find(`select[name=${name}]`, HTMLSelectElement);

/**
 * Move the controls into `form`. `nameOf` names each opponent from your left, and `onChange` is told of any change.
 * @param {HTMLElement} form
 * @param {Partial<View>} how
 */
export function showTableIn(form, { nameOf = String, onChange = () => {} } = {}) {
  view = { nameOf, onChange };
  const place = find(".table-place", HTMLElement, form);
  const top = form.querySelector(".chief-place") ?? root;
  if (root.parentNode !== place) place.append(root);
  if (chief.parentNode !== top) top.prepend(chief);
  drawCompany();
}

/** Draw the opponents, and say if the table isn't your own. */
export function drawCompany() {
  const { menu, opponents, players } = table;
  const others = new Set([...menu.opponents.filter((name) => name !== "solved"), ...opponents.filter(Boolean)]);
  const choices = ["", ...others].map((name) => [name, table.titleOf(name)]);
  const isMixed = opponents.length > 1;
  const about = (name = "") => menu.about_opponents[name || "solved"] ?? "";
  const offered = players > 2 ? [...choices, [DIFFERENT, "Each their own…"]] : choices;
  fillSelect(control("opponents"), offered, isMixed ? DIFFERENT : (opponents[0] ?? ""));
  byId("about-opponents").textContent = isMixed ? "" : about(opponents[0]);
  const boxes = (isMixed ? opponents : []).map((name, at) => {
    const select = make("select", { id: `opponent-${at}` });
    select.addEventListener("change", () => table.opponents.splice(at, 1, select.value));
    fillSelect(select, choices, name);
    return make(
      "div",
      {},
      make("label", {}, `${view.nameOf(at)} `, select),
      make("p", { class: "small" }, about(name)),
    );
  });
  redraw(byId("each-opponent"), ...boxes);
  byId("borrowed").hidden = !table.isBorrowed;
}

/**
 * A stake that can't be is refused at its box, in the browser's own words.
 * @param {Call} bid
 * @param {number} side
 */
function stakeBox(bid, side) {
  const label = `${callName(bid)} ${["wins", "loses"][side]}`;
  const box = make("input", { type: "number", inputmode: "numeric", min: 0, max: 1000, "aria-label": label });
  box.addEventListener("change", () => {
    table.stakes[bid] = [...(table.stakes[bid] ?? table.rules.stakes[bid])];
    table.stakes[bid][side] = box.reportValidity() && box.value ? box.valueAsNumber : table.rules.stakes[bid][side];
  });
  return box;
}

/** The boxes are made afresh only for another ladder, so that the one being typed in stays put. */
function drawStakes() {
  const place = byId("stakes");
  const bids = table.rules.calls.slice(1);
  if (place.dataset.ladder !== `${bids}`) {
    const rows = bids.map((bid) => ({ cells: [callName(bid), stakeBox(bid, 0), stakeBox(bid, 1)] }));
    place.dataset.ladder = `${bids}`;
    place.replaceChildren(drawTable("Stakes", ["Bid", "Wins from each", "Loses to each"], rows));
  }
  const stakes = bids.flatMap((bid) => table.stakes[bid] ?? table.rules.stakes[bid]);
  place.querySelectorAll("input").forEach((box, at) => {
    if (box !== document.activeElement) box.value = `${stakes[at]}`;
  });
}

function drawChanges() {
  const said = differences(table.rules, table.book);
  const undo = () => {
    [table.changes, table.stakes] = [{}, {}];
    update();
  };
  byId("about-rules").textContent = table.book.description;
  byId("your-changes").replaceChildren(
    ...(said.length ? [`With your changes: ${said.join(", ")}. `, button("Undo them", undo, "link")] : []),
  );
}

function drawRules() {
  const isRefused = byId("table-error").hasChildNodes();
  fillSelect(
    control("rules"),
    table.menu.rules.map(({ name }) => name),
    table.bookName,
  );
  for (const [name, { choices, label = String, isFor = () => true }] of Object.entries(RULES)) {
    const value = table.changes[name] ?? choiceOf(table.rules, name);
    const isListed = choices.some(([own]) => `${own}` === `${value}`);
    fillSelect(control(name), isListed ? choices : [...choices, [value, label(value)]], value);
    control(name)
      .closest("label")
      ?.toggleAttribute("hidden", !isFor(table.rules) && !(name in table.changes && isRefused));
  }
}

/** Only a table that you set yourself is saved, so that an old bookmark doesn't replace it. */
async function update(isYours = true, isTold = true) {
  const signal = latest();
  root.dataset.busy = "yes";
  try {
    await table.describe(signal);
    showError(byId("table-error"), null);
  } catch (error) {
    if (signal.aborted) return;
    showError(byId("table-error"), failure(error), () => update(isYours, isTold));
  }
  root.dataset.busy = "no";
  const most = Math.max(...table.rules.sizes);
  byId("too-many").textContent =
    table.players > most ? `This pack has cards for only ${most} players, so there are now ${most}.` : "";
  table.seat(Math.min(table.players, most));
  if (isYours) table.save();
  fillSelect(control("players"), table.rules.sizes, table.players);
  drawRules();
  drawCompany();
  drawStakes();
  drawChanges();
  if (isTold) view.onChange();
}

/**
 * Play by other rules for now, with the same company. The screen that asks for them isn't told of the change.
 * @param {string} rules They are a query.
 */
export function borrowRules(rules) {
  const { players, opponents } = table;
  table.read(rules);
  Object.assign(table, { players, opponents });
  return update(false, false);
}

/** @param {Event} event */
function take(event) {
  event.stopPropagation();
  if (event.target instanceof HTMLSelectElement) table.choose(event.target.name, event.target.value);
  update();
}

/**
 * An address that asks a question says the whole table. Otherwise it is the table that you saved.
 * @param {Menu} menu
 */
export async function setUpTable(menu) {
  table.open(menu);
  const isAsking = Boolean(location.search) && (!table.saved || ["", "#advise"].includes(location.hash));
  table.read(isAsking ? location.search : table.saved);
  for (const part of [root, chief]) part.addEventListener("change", take);
  byId("own-table").addEventListener("click", () => {
    table.read(table.saved);
    update();
  });
  await update(!isAsking);
}
