// Your table: its players, rules and opponents. There is one set of controls, which moves to the page on show.

import { ask, oneAtATime } from "./api.js";
import { button, byId, fillSelect, kept, make, redraw, showError, table as drawTable } from "../draw/dom.js";
import { RULES } from "./rules.js";
import { callName, isOwnBid } from "./words.js";

const KEY = "nap-table";
const DIFFERENT = "different";

const root = byId("your-table");
const control = (name) => root.querySelector(`[name=${name}]`);
const latest = oneAtATime();
let menu, bookName, players, opponents, inForce;
/** The user's own choices, as text. They outlast a change of rule set. */
let changes = {};
let stakes = {};
let view = { nameOf: String, onChange: () => {} };

const book = () => menu.rules.find(({ name }) => name === bookName);

export const table = {
  get players() {
    return players;
  },
  /** How many get cards: all but a dealer who sits out. */
  get dealtIn() {
    return inForce.dealer_sits_out && players >= inForce.dealer_sits_out ? players - 1 : players;
  },
  /** The rules as the server last described them. */
  get rules() {
    return inForce;
  },
  legalCalls(before) {
    const { calls, bids } = inForce;
    const high = Math.max(0, ...before.map((call) => calls.indexOf(call)));
    if (high && bids[calls[high]].final) return ["pass"];
    return ["pass", ...calls.slice(high + 1).filter((call) => (bids[call].only_over ?? calls[high]) === calls[high])];
  },
  /** The `seat` that declares after a whole auction, if any does, and its `call`. */
  contractOf(calls) {
    const seat = calls.findLastIndex((call) => call !== "pass");
    return seat >= 0 ? { seat, call: calls[seat] } : { seat: { eldest: 0, dealer: players - 1 }[inForce.all_pass], call: inForce.calls[1] };
  },
  /** The rules alone, as a request's fields. */
  ruleFields() {
    const own = Object.entries(stakes).map(([bid, [win, lose]]) => `${bid}:${win}/${lose}`).join(",");
    return { rules: bookName, ...changes, ...(own && { stakes: own }) };
  },
  fields: () => ({ players, ...table.ruleFields(), opponents }),
  query: () => new URLSearchParams([...Object.entries({ players, ...table.ruleFields() }), ...opponents.map((name) => ["opponents", name])]),
  /** Move the controls into `form`. `nameOf` names each opponent, and `onChange` is told of any change. */
  showIn(form, { nameOf = String, onChange = () => {} } = {}) {
    view = { nameOf, onChange };
    const place = form.querySelector(".table-place");
    if (root.parentNode !== place) place.append(root);
    drawOpponents();
  },
  drawOpponents,
};

function drawOpponents() {
  const others = new Set([...menu.opponents, ...opponents.filter(Boolean)]);
  const choices = [["", "Strongest"], ...others];
  const isMixed = opponents.length > 1;
  const about = (name) => (name ? (menu.about_opponents[name] ?? "") : `The same as solved. ${menu.about_opponents.solved}`);
  fillSelect(control("opponents"), players > 2 ? [...choices, [DIFFERENT, "Each their own…"]] : choices, isMixed ? DIFFERENT : (opponents[0] ?? ""));
  byId("about-opponents").textContent = isMixed ? "" : about(opponents[0]);
  redraw(byId("each-opponent"), ...(isMixed ? opponents : []).map((name, at) => {
    const select = make("select", { id: `opponent-${at}`, onchange: () => (opponents[at] = select.value) });
    fillSelect(select, choices, name);
    return make("div", {}, make("label", {}, `${view.nameOf(at)} `, select), make("p", { class: "small" }, about(name)));
  }));
}

/** A stake that can't be is refused at its box, in the browser's own words. */
const stakeIn = (box) => (box.reportValidity() && box.value ? box.valueAsNumber : null);

/** The boxes are made afresh only for another ladder, so that the one being typed in stays put. */
function drawStakes() {
  const bids = inForce.calls.slice(1);
  const box = (bid, side) => make("input", {
    id: `stake-${bid}-${side}`, "data-bid": bid, "data-side": side, type: "number", inputmode: "numeric", min: 0, max: 1000,
    "aria-label": `${callName(bid)} ${["wins", "loses"][side]}`,
    onchange: ({ target }) => {
      stakes[bid] = [...(stakes[bid] ?? inForce.stakes[bid])];
      stakes[bid][side] = stakeIn(target) ?? inForce.stakes[bid][side];
    },
  });
  if (byId("stakes").dataset.ladder !== `${bids}`) {
    byId("stakes").dataset.ladder = bids;
    byId("stakes").replaceChildren(drawTable("Stakes", ["Bid", "Wins from each", "Loses to each"], bids.map((bid) => ({ cells: [callName(bid), box(bid, 0), box(bid, 1)] }))));
  }
  for (const input of byId("stakes").querySelectorAll("input:not(:focus)")) {
    const { bid, side } = input.dataset;
    input.value = (stakes[bid] ?? inForce.stakes[bid])[side];
  }
}

function drawChanges() {
  const differs = (name) => name in changes && inForce[name] !== book()[name];
  const dearer = inForce.calls.filter((bid) => bid in stakes && `${stakes[bid]}` !== `${book().stakes[bid]}`);
  const said = [...Object.keys(RULES).filter(differs).map((name) => RULES[name].said(inForce[name])),
    ...dearer.map((bid) => `${callName(bid)} at ${stakes[bid].join("/")}`)];
  const undo = () => {
    [changes, stakes] = [{}, {}];
    update();
  };
  byId("about-rules").textContent = book().description;
  byId("your-changes").replaceChildren(...(said.length ? [`With your changes: ${said.join(", ")}. `, button("Undo them", undo, "link")] : []));
}

function draw() {
  for (const [name, { choices, label = String, isFor = () => true }] of Object.entries(RULES)) {
    const value = changes[name] ?? inForce[name];
    const isListed = choices.some(([own]) => `${own}` === `${value}`);
    fillSelect(control(name), isListed ? choices : [...choices, [value, label(value)]], value);
    control(name).closest("label").hidden = !isFor(inForce) && !(name in changes && byId("table-error").hasChildNodes());
  }
  const { sizes } = inForce;
  byId("too-many").textContent = players > sizes.at(-1) ? `This pack has cards for only ${sizes.at(-1)} players, so there are now ${sizes.at(-1)}.` : "";
  seat(Math.min(players, sizes.at(-1)));
  fillSelect(control("players"), sizes, players);
  drawOpponents();
  drawStakes();
  drawChanges();
}

function seat(count) {
  players = count;
  if (opponents.length > 1) opponents = Array.from({ length: players - 1 }, (_, at) => opponents[at] ?? "");
}

function take({ name, value }) {
  if (name === "players") seat(Number(value));
  else if (name === "opponents") opponents = value === DIFFERENT ? Array(players - 1).fill(opponents[0] ?? "") : [value].filter(Boolean);
  else if (name === "rules") {
    changes = Object.fromEntries(Object.entries(changes).filter(([own, choice]) => choice !== `${book()[own]}`));
    bookName = value;
  } else if (name in RULES) changes[name] = value;
  if (name === "draw" && value !== "1" && inForce.peep) changes.peep = "0"; // a peep is at one card
  if (name === "rules" && book().draw !== 1 && changes.draw !== "1") delete changes.peep;
  if (["rules", "garnet", "min_bid"].includes(name)) stakes = Object.fromEntries(Object.entries(stakes).filter(([bid]) => !isOwnBid(bid)));
}

/** The server works out what the choices come to, such as which bids are left. */
async function update() {
  const signal = latest();
  root.dataset.busy = "yes";
  try {
    inForce = await ask(`rules?${new URLSearchParams(table.ruleFields())}`, { signal });
    showError(byId("table-error"), null);
  } catch (error) {
    if (signal.aborted) return;
    showError(byId("table-error"), error, update);
  }
  root.dataset.busy = "no";
  draw();
  kept.set(KEY, JSON.stringify({ house: menu.rules[0], query: `${table.query()}` }));
  view.onChange();
}

/** An address that asks a question says the whole table. Otherwise it is the table last used with these house rules. */
export async function setUpTable(given) {
  menu = given;
  const last = JSON.parse(kept.get(KEY));
  const isSameHouse = JSON.stringify(last?.house) === JSON.stringify(menu.rules[0]);
  const isAsking = location.search && ["", "#advise"].includes(location.hash);
  const wanted = new URLSearchParams(isSameHouse && !isAsking ? last.query : location.search);
  fillSelect(control("rules"), menu.rules.map(({ name }) => name), wanted.get("rules"));
  bookName = control("rules").value;
  inForce = book();
  opponents = wanted.getAll("opponents");
  players = [2, 3, 4, 5, 6, 7].find((size) => `${size}` === wanted.get("players")) ?? 4;
  changes = Object.fromEntries([...wanted].filter(([name]) => name in RULES));
  stakes = Object.fromEntries([...(wanted.get("stakes") ?? "").matchAll(/([^,:]+):(\d+)\/(\d+)/g)].map(([, bid, ...terms]) => [bid.replace(/^nap$/, "5"), terms]));
  root.addEventListener("change", (event) => {
    event.stopPropagation();
    take(event.target);
    update();
  });
  await update();
}
