// The form in which one deal is tapped in, with what the server understands of it so far.

import { failure, oneAtATime } from "../state/api.js";
import { Entry } from "../state/entry.js";
import { read, readingOf } from "../state/readings.js";
import { keptForThisTab } from "../state/storage.js";
import { table } from "../state/table.js";
import { BLANK, bare, callName, isJoker, JOKER, SUITS, sentence, suitName, suitsOf } from "../state/words.js";
import { drawCard } from "./cards.js";
import { box, button, byId, find, ignoreDoubleClicks, make, redraw, showError } from "./dom.js";
import { makePack } from "./pack.js";

/** @typedef {import("../state/entry.js").Pile} Pile */
/** @typedef {{ at: number, line: string } | null} Replaced The line that the deal takes the place of. */

const UNFINISHED = "nap-open-deal";
const PLACES = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh"];
/** @type {Record<Pile, string>} */
const TITLES = {
  hand: "Your five cards",
  widow: "The widow that you saw",
  drawn: "You drew",
  thrown: "You threw",
  plays: "The cards played",
};
const PILES = /** @type {Pile[]} */ (Object.keys(TITLES));

const form = find("#entry", HTMLFormElement);
const pool = find("[name=pool]", HTMLInputElement, form);
const results = /** @type {RadioNodeList} */ (form.elements.namedItem("result"));
const packPlace = byId("entry-pack");
const pack = makePack(packPlace, tap);
const latest = oneAtATime();

let entry = new Entry();
/** @type {Replaced} */
let replaced = null;
/** @type {Pile | null} The pile that a tap on the pack goes to. */
let open = null;
/** @type {ReadDeal | undefined} The deal as it was last read, which says who played each card. */
let lastRead;

/** @param {Card} card */
function tap(card) {
  const pile = open;
  if (!pile) return;
  entry.tap(pile, card);
  const isFull = entry.cards(pile).length === entry.room(pile);
  if (isFull) open = null;
  update();
  if (isFull) byId(`open-${pile}`).focus();
}

/** @param {number} seat */
const whoIs = (seat) => (seat === entry.seat ? "You" : `Seat ${seat + 1}`);

function drawSeats() {
  const { players, calls } = entry;
  const places = calls.map((_, seat) => [seat, seat === players - 1 ? "Last: I dealt" : PLACES[seat]]);
  redraw(
    byId("entry-seats"),
    box("entry-players", "Players", table.rules.sizes, players, (size) => {
      entry.players = Number(size);
    }),
    box("entry-seat", "Your turn to call", places, entry.seat, (seat) => {
      entry.seat = Number(seat);
    }),
  );
  byId("entry-sitting-out").hidden = entry.dealtIn === players;
}

/** @param {number} seat */
function drawCall(seat) {
  const choices = entry.callsFor(seat).map((call) => [call, callName(call)]);
  const call = box(`entry-call-${seat + 1}`, whoIs(seat), choices, entry.calls[seat], (choice) => {
    entry.calls[seat] = choice;
  });
  const peep = make("input", {
    id: `entry-peep-${seat + 1}`,
    type: "checkbox",
    checked: entry.peeps.includes(seat),
    "aria-label": `${whoIs(seat)} peeped`,
    onchange: ({ target }) => {
      entry.peeps = target.checked ? [...entry.peeps, seat] : entry.peeps.filter((own) => own !== seat);
    },
  });
  const tick = entry.mayPeep(seat) && make("label", { class: "peeped" }, peep, "Peeped");
  return make("div", { class: seat === entry.seat && "yours" }, call, tick);
}

function drawTerms() {
  const stakes = [1, 2, 4, 8].map((times) => [times, times > 1 ? `${times} times` : "Usual"]);
  const doubled = box("entry-doubled", "Stakes", stakes, entry.stakes, (times) => {
    entry.stakes = Number(times);
  });
  redraw(byId("entry-stakes"), ...(table.rules.all_pass === "double" ? [doubled] : []));
  byId("entry-pool").hidden = !table.rules.has_pool;
  if (pool !== document.activeElement) pool.value = entry.pool;
}

/** The cards played, a trick to a row, each with its player where the reader can tell. */
function drawPlays() {
  const plays = entry.cards("plays");
  const size = lastRead?.is_one_hand ? plays.length : entry.dealtIn;
  /** @param {Card} card */
  const played = (card) => {
    const seat = lastRead?.played_by[bare(card)];
    return make("span", { class: "played" }, drawCard(card), seat ? whoIs(seat - 1) : "\u00a0");
  };
  const firsts = [...plays.keys()].filter((at) => at % size === 0);
  const tricks = firsts.map((at) => make("div", { class: "cards" }, plays.slice(at, at + size).map(played)));
  if (!plays.length || !isJoker(plays[0])) return tricks;
  const suits = [[JOKER, "It wasn’t led"], ...[...SUITS].map((suit) => [`${JOKER}:${suit}`, suitName(suit)])];
  const naming = box("entry-trumps", "The joker was led, and named", suits, plays[0], (card) => {
    entry.piles.plays[0] = card;
  });
  return [...tricks, naming];
}

/** @param {Pile} pile */
function drawPile(pile) {
  const [place, cards] = [byId(`pile-${pile}`), entry.cards(pile)];
  const [opener, shown] = [byId(`open-${pile}`), find(".shown", HTMLElement, place)];
  place.hidden = !entry.room(pile);
  place.classList.toggle("tapping", open === pile);
  opener.textContent = open === pile ? "Done" : cards.length ? "Change" : "Tap in";
  opener.ariaLabel = `${opener.textContent}: ${TITLES[pile]}`;
  if (open === pile && !place.contains(packPlace)) find(".pack-place", HTMLElement, place).append(packPlace);
  const faces = Array.from({ length: entry.room(pile) }, (_, at) => drawCard(cards[at] ?? BLANK));
  redraw(shown, ...(pile === "plays" ? drawPlays() : [make("div", { class: "cards" }, faces)]));
}

function drawPack() {
  const pile = open;
  packPlace.hidden = !pile;
  if (!pile) return;
  const everyCard = suitsOf(table.rules).flat();
  const barred = everyCard.filter((card) => !entry.allows(pile, card));
  pack.draw(table.rules, pile === "plays" ? entry.held : entry.cards(pile), barred);
}

function drawResult() {
  const { seat, call } = entry.contract;
  byId("entry-result").hidden = seat === undefined;
  if (seat !== undefined)
    byId("entry-question").textContent = `Did ${whoIs(seat).toLowerCase()} make ${callName(call)}?`;
  results.value = entry.result;
}

/** Draw the form, and then what its line is read as. Say whether that is a deal. */
async function update() {
  const signal = latest();
  const { line, lack } = entry.makeLegal();
  if (open && !entry.room(open)) open = null;
  keptForThisTab.set(UNFINISHED, JSON.stringify({ entry, replaced, open }));
  for (const draw of [drawSeats, drawTerms, drawResult, drawPack]) draw();
  redraw(byId("entry-calls"), ...entry.calls.map((_, seat) => drawCall(seat)));
  PILES.forEach(drawPile);
  const fault = lack ? null : await read([line], signal).then(() => null, failure);
  if (signal.aborted) return false;
  const { deal, cause } = (!lack && readingOf(line)) || {};
  lastRead = deal ?? lastRead;
  drawPile("plays");
  byId("entry-status").textContent = deal ? sentence(deal.understood) : lack;
  if (cause) byId("entry-error").textContent = sentence(cause);
  else showError(byId("entry-error"), fault, update);
  return Boolean(deal);
}

/** @param {Pile} pile */
function setUpPile(pile) {
  const opener = button("", () => {
    open = open === pile ? null : pile;
    update();
    byId(`pile-${pile}`).scrollIntoView({ block: open ? "start" : "nearest" });
  });
  opener.id = `open-${pile}`;
  const parts = [make("div", { class: "shown" }), make("div", { class: "pack-place" })];
  const place = byId(`pile-${pile}`);
  place.prepend(make("div", { class: "heading" }, make("h3", {}, TITLES[pile]), opener));
  place.append(...(pile === "plays" ? parts.reverse() : parts)); // the pack mustn't move as the tricks grow
}

/** @param {boolean} isShown */
function show(isShown) {
  [form.hidden, byId("log").hidden, byId("review-panel").hidden] = [!isShown, isShown, isShown];
  byId("entry-title").textContent = replaced ? "Change this deal" : "Add a deal";
  byId("entry-old").textContent = replaced && !entry.cards("hand").length ? `In place of: ${replaced.line}` : "";
  byId("entry-save").textContent = replaced ? "Keep it" : "Add it";
  if (isShown) scrollTo(0, 0);
  else keptForThisTab.set(UNFINISHED, null);
}

export const entryForm = {
  /** @param {(replaced: Replaced, line: string) => unknown} keep It is given each deal that is finished. */
  setUp(keep) {
    PILES.forEach(setUpPile);
    ignoreDoubleClicks(form);
    pool.addEventListener("input", () => {
      entry.pool = pool.value;
      update();
    });
    form.addEventListener("change", ({ target }) => {
      entry.result = results.value;
      if (target !== pool) update();
    });
    byId("entry-gap").addEventListener("click", () => tap(BLANK));
    byId("entry-undo").addEventListener("click", () => {
      entry.piles.plays = entry.cards("plays").slice(0, -1);
      update();
    });
    byId("entry-cancel").addEventListener("click", () => {
      show(false);
      byId("add-deal").focus();
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if ((await update()) && !form.hidden) {
        show(false);
        keep(replaced, entry.line);
      } else if (entry.lack) (entry.cards("hand").length < entry.room("hand") ? byId("open-hand") : pool).focus();
    });
    const unfinished = JSON.parse(keptForThisTab.get(UNFINISHED) ?? "null");
    if (!unfinished) return;
    ({ replaced, open } = unfinished);
    entry = Object.assign(new Entry(), unfinished.entry);
    show(true);
  },

  /**
   * @param {Entry} deal
   * @param {Replaced} old
   */
  begin(deal, old = null) {
    [entry, replaced, lastRead] = [deal, old && { at: old.at, line: old.line }, undefined];
    open = entry.cards("hand").length ? null : "hand";
    show(true);
    update();
    byId("entry-title").focus();
  },

  /** Draw it again, as the rules may have changed on another screen. */
  refresh: () => form.hidden || update(),
};
