// Your table: its players, rules and opponents. There is one set of controls, which moves to the page on show.

import { ask, oneAtATime } from "./api.js";
import { button, byId, fillSelect, kept, make, redraw, showError, table as drawTable } from "./dom.js";
import { callName } from "./words.js";

const KEY = "nap-table";
const DIFFERENT = "different";
const YES_OR_NO = [[false, "No"], [true, "Yes"]];
const misereBelow = (bid) => ({ no: "No", top: "Highest" })[bid] ?? `Below ${callName(bid)}`;

/** For each rule that has a list: its choices, and a value in words. */
const RULES = {
  pack: [[52, 48, 44, 40, 36, 32, 28, 24].map((size) => [size, `${size} cards`]), (size) => `${size} cards`],
  joker: [YES_OR_NO, (has) => (has ? "a joker" : "no joker")],
  min_bid: [[1, 2, 3, 4, 5].map((bid) => [bid, callName(bid)]), (bid) => `a lowest bid of ${callName(bid)}`],
  misere: [["no", "3", "4", "5"].map((bid) => [bid, misereBelow(bid)]), (bid) => (bid === "no" ? "no Misère" : `Misère ${misereBelow(bid).replace(/^./, (first) => first.toLowerCase())}`)],
  misere_trumps: [YES_OR_NO, (has) => `Misère ${has ? "with" : "without"} trumps`],
  all_pass: [[["void", "Deal again"], ["dealer", "Dealer plays"], ["eldest", "First seat plays"]],
    (who) => ({ void: "a new deal", dealer: "the dealer plays", eldest: "the first seat plays" })[who] + " if all pass"],
  settle: [[["declarer", "Declarer only"], ["every-bidder", "Every bidder"]], (who) => `${who === "declarer" ? "only the declarer’s" : "every"} bid is settled`],
};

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
  /** The rules as the server last described them. */
  get rules() {
    return inForce;
  },
  legalCalls(before) {
    const { calls } = inForce;
    const high = Math.max(0, ...before.map((call) => calls.indexOf(call)));
    return ["pass", ...calls.slice(high + 1).filter((call) => (menu.only_over[call] ?? calls[high]) === calls[high])];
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
    id: `stake-${bid}-${side}`, type: "number", inputmode: "numeric", min: 0, max: 1000,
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
    const [, bid, side] = input.id.split("-");
    input.value = (stakes[bid] ?? inForce.stakes[bid])[side];
  }
}

function drawChanges() {
  const differs = (name) => name in changes && inForce[name] !== book()[name];
  const dearer = inForce.calls.filter((bid) => bid in stakes && `${stakes[bid]}` !== `${book().stakes[bid]}`);
  const said = [...Object.keys(RULES).filter(differs).map((name) => RULES[name][1](inForce[name])),
    ...dearer.map((bid) => `${callName(bid)} at ${stakes[bid].join("/")}`)];
  const undo = () => {
    [changes, stakes] = [{}, {}];
    update();
  };
  byId("about-rules").textContent = book().description;
  byId("your-changes").replaceChildren(...(said.length ? [`With your changes: ${said.join(", ")}. `, button("Undo them", undo, "link")] : []));
}

function draw() {
  for (const [name, [choices]] of Object.entries(RULES)) {
    const value = changes[name] ?? inForce[name];
    const isListed = choices.some(([own]) => `${own}` === `${value}`);
    fillSelect(control(name), isListed ? choices : [...choices, [value, name === "misere" ? misereBelow(value) : value]], value);
  }
  control("misere_trumps").closest("label").hidden = inForce.misere === "no";
  const sizes = [2, 3, 4, 5, 6].filter((size) => 5 * size <= inForce.pack + inForce.joker);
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
  players = [2, 3, 4, 5, 6].find((size) => `${size}` === wanted.get("players")) ?? 4;
  changes = Object.fromEntries([...wanted].filter(([name]) => name in RULES));
  stakes = Object.fromEntries([...(wanted.get("stakes") ?? "").matchAll(/(\w+):(\d+)\/(\d+)/g)].map(([, bid, ...terms]) => [bid.replace("nap", "5"), terms]));
  root.addEventListener("change", (event) => {
    event.stopPropagation();
    take(event.target);
    update();
  });
  await update();
}
