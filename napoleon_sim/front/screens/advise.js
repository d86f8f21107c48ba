// The Advise page: what to call, what to play, and the odds. The address holds the question.

import { drawCallAdvice, drawCardAdvice, drawDiscardAdvice, drawOdds } from "../draw/answers.js";
import { ask, oneAtATime } from "../state/api.js";
import { auction, callsBefore, drawAuction } from "../state/auction.js";
import { button, byId, make, redraw, setWaiting, showError, waitingOn } from "../draw/dom.js";
import { exchange } from "../state/exchange.js";
import { makePack } from "../draw/pack.js";
import { dropStalePocketPage } from "./pocket-maker.js";
import { drawScore, scoreBySeat, setScore } from "./score.js";
import { table } from "../state/table.js";
import { drawTricks } from "../draw/tricks.js";
import { BLANK, JOKER, SUITS, callName, cardText, drawCard, plural, suitName } from "../state/words.js";

const HAND_SIZE = 5;
const form = byId("question");
const { hand, mode, pool, where, rounds_left: roundsLeft } = form.elements;
const status = byId("advise-status");
const pack = makePack(byId("pack"), pick);
const latest = oneAtATime();
let played = [];
/** The server's reading of the hand, which knows more ways to write one than the page does. */
let lastRead = {};
/** The request in flight: its `question`, its `table`, and whether it `isSolving` the rules. */
let pending = null;
let address = { search: location.search, isAnswered: false };

function typedCards() {
  if (hand.value === lastRead.text) return lastRead.cards;
  const text = hand.value.toUpperCase().replaceAll("10", "T").replace(/[♠♥♦♣]/g, (suit) => SUITS["♠♥♦♣".indexOf(suit)]);
  const pairs = text.replace(/JOKER|🃏/g, JOKER).replaceAll("\ufe0f", "").match(/JK|[2-9TJQKA][SHDC]|[SHDC][2-9TJQKA]/g) ?? [];
  return [...new Set(pairs.map((pair) => (SUITS.includes(pair[0]) ? pair[1] + pair[0] : pair)))];
}

/** How many cards are still to be picked. Of anything but a plain list of cards, the server is the judge. */
function missing() {
  const cards = typedCards();
  const text = mode.value === "play" ? hand.value.replaceAll(BLANK, "") : hand.value;
  return text.trim().toUpperCase().replaceAll("10", "T") === cards.join(" ") ? Math.max(HAND_SIZE - cards.length, 0) : 0;
}

const withBlanks = (cards) => Array.from({ length: HAND_SIZE }, (_, at) => cards[at] ?? BLANK).join(" ");
const conditions = () => (mode.value === "play" ? "" : where.value.trim());
/** Whether the cards not yet picked stand for any card, and so needn't be waited for. */
const isAboutAKind = () => Boolean(conditions()) || (mode.value === "odds" && missing() < HAND_SIZE);
const isFollowingPlay = () => mode.value === "play" && typedCards().length === HAND_SIZE;
const firstSentence = (text) => text.replace(/\. .*/s, ".");
const bare = (card) => card.slice(0, 2);

function pick(card) {
  if (!isFollowingPlay()) {
    const before = typedCards();
    const cards = before.includes(card) ? before.filter((own) => own !== card) : [...before.slice(0, HAND_SIZE - 1), card];
    hand.value = hand.value.includes(BLANK) ? withBlanks(cards) : cards.join(" ");
  } else if (!exchange.isDone) exchange.take(card, typedCards());
  else if (!played.map(bare).includes(card)) played.push(card);
  refresh();
}

function drawForm() {
  form.dataset.mode = mode.value;
  roundsLeft.value ||= 0;
  drawAuction(mode.value === "play");
  drawScore(table.players, auction.seat);
  table.drawOpponents();
  dropStalePocketPage();
  byId("falling").hidden = !isFollowingPlay();
  const place = byId(isFollowingPlay() ? "pack-in-play" : "pack-for-hand");
  if (byId("pack").parentNode !== place) place.append(byId("pack"));
  byId("what-to-tap").textContent = exchange.instruction;
  byId("sitting-out").hidden = table.dealtIn === table.players;
  exchange.drawWidow(typedCards());
  if (isFollowingPlay()) pack.draw(table.rules, [...typedCards(), ...exchange.drawn], [...exchange.discarded, ...played.map(bare)]);
  else pack.draw(table.rules, typedCards());
}

/** Everything on the form, for the address. */
function stateNow() {
  const state = table.query();
  const score = scoreBySeat(table.players, auction.seat);
  const add = (name, value) => value && state.set(name, value);
  add("hand", hand.value);
  add("where", conditions());
  add("pool", pool.value);
  add("bids", (mode.value === "play" ? auction.calls : callsBefore()).join(","));
  if (mode.value === "play") state.set("seat", auction.seat + 1), state.set("played", played.join(" "));
  if (mode.value !== "odds") for (const [name, cards] of Object.entries(exchange.fields(mode.value === "play"))) add(name, cards);
  if (mode.value === "odds") state.set("ask", "odds");
  if (score.some(Boolean)) state.set("score", score.join(",")), state.set("rounds_left", roundsLeft.value);
  return state;
}

/** The part of that which the server is asked. */
function questionNow() {
  const question = stateNow();
  const score = scoreBySeat(table.players, auction.seat);
  if (question.has("score")) question.set("score", score.join(";"));
  if (mode.value === "odds" || !score.every(Boolean)) for (const name of ["score", "rounds_left"]) question.delete(name);
  if (mode.value === "odds") for (const name of ["ask", "bids", "opponents", "pool"]) question.delete(name);
  if (mode.value === "play" && !exchange.isDone) for (const name of ["played", "discarded"]) question.delete(name);
  if (missing()) question.set("hand", withBlanks(typedCards()));
  return question;
}

/** Each question that was answered is a step in the browser's history. A deal's cards are not. */
function remember() {
  const search = `${stateNow()}` === `${table.query()}` ? "" : `?${stateNow()}`;
  if (search === address.search) return;
  history[address.isAnswered ? "pushState" : "replaceState"](null, "", location.pathname + search + location.hash);
  address = { search: location.search, isAnswered: false };
}

const showAnswer = () => byId("answer-panel").scrollIntoView();
const why = () => button("Why?", showAnswer, "to-answer");

function switchTo(wanted) {
  mode.value = wanted;
  const answered = refresh();
  if (wanted === "play") byId("calls-legend").scrollIntoView();
  return answered;
}

/** `said` goes in the bar that stays in view, with its `actions`, and `drawn` in the panel. */
function show({ said = [], actions = [], drawn = [], error = null }) {
  setWaiting(status, "");
  status.append(...said);
  showError(byId("advise-error"), error, refresh);
  const [last, takeBack] = exchange.isDone && played.length ? [played.at(-1), () => played.pop()] : [exchange.last, exchange.undo];
  const undo = isFollowingPlay() && last ? [button(`Undo ${cardText(last)}`, () => (takeBack(), refresh()))] : [];
  redraw(byId("advise-actions"), ...actions, ...undo);
  byId("answer").replaceChildren(...drawn);
  byId("answer").setAttribute("aria-busy", false);
}

function drawHand(cards, chosen) {
  return make("div", { class: "cards" }, cards.map((card) => drawCard(card, { classes: chosen?.includes(card) ? "chosen" : "" })));
}

function noteReading(question, cards) {
  lastRead = { text: question.get("hand"), cards: cards.filter((card) => card !== BLANK) };
  drawForm();
}

async function adviseCall(question, how) {
  const advice = await ask(`advice?${question}`, how);
  noteReading(question, advice.hand);
  const follow = button("Follow the play", () => {
    auction.calls[auction.seat] = advice.best;
    switchTo("play");
  });
  const look = button("Say what you saw", () => byId("peeped").focus());
  const next = advice.hand.includes(BLANK) ? button("See the odds", () => switchTo("odds").then(showAnswer)) : advice.best === "peep" ? look : follow;
  const drawn = [drawHand(advice.hand, advice.lead), ...drawCallAdvice(advice), make("p", { class: "actions start" }, next)];
  return { said: [make("b", {}, advice.headline)], actions: [why()], drawn };
}

async function adviseDiscard(question, how) {
  byId("tricks").replaceChildren();
  if (exchange.drawn.length < exchange.size) return { said: [`You won the auction. ${exchange.instruction}.`] };
  const advice = await ask(`advice?${question}`, how);
  return {
    said: [make("b", {}, advice.headline)],
    actions: [why()],
    drawn: [drawHand([...advice.hand, ...advice.drawn], advice.best), ...drawDiscardAdvice(advice)],
  };
}

async function adviseCard(question, how) {
  if (!exchange.isDone) return adviseDiscard(question, how);
  if (played[0] === JOKER) {
    const { names_trumps: namesTrumps } = await ask(`position?${new URLSearchParams([...question].filter(([name]) => name !== "played"))}`, how);
    const naming = (suit) => button(suitName(suit), () => ((played[0] = `${JOKER}:${suit}`), refresh()));
    if (namesTrumps) return { said: ["Which suit does the joker name as trumps?"], actions: [...SUITS].map(naming) };
  }
  const position = await ask(`position?${question}`, how);
  const seatOf = (who) => ((auction.seat + who) % table.players) + 1;
  const people = auction.calls.map((_, seat) => [(seat - auction.seat + table.players) % table.players, seat === auction.seat ? "You" : `Seat ${seat + 1}`]);
  noteReading(question, position.dealt);
  byId("tricks").replaceChildren(...drawTricks(position.events, people));
  if (position.declarer === null) return { said: ["So far everyone passes. Set the calls that were made."] };
  if (position.to_play === null) {
    const taken = position.events.filter((event) => event.taken_by === position.declarer).length;
    const declarer = position.declarer ? `Seat ${seatOf(position.declarer)}` : "You";
    return { said: [`${declarer} played for ${callName(position.contract)}, and took ${plural(taken, "trick")}.`], actions: [button("Next deal", clear)] };
  }
  if (position.to_play) return { said: [`Seat ${seatOf(position.to_play)} is next: tap the card that they play.`] };
  const advice = await ask(`advice?${question}`, how);
  const held = [...position.dealt, ...position.drawn].filter((card) => ![...exchange.discarded, ...played.map(bare)].includes(card));
  return {
    said: [make("b", {}, advice.headline), " ", make("span", { class: "reason" }, firstSentence(advice.reasons[0] ?? ""))],
    actions: [why()],
    drawn: [drawHand(held, advice.best), ...drawCardAdvice(advice)],
  };
}

async function giveOdds(question, how) {
  const odds = await ask(`odds?${question}`, how);
  const drawn = [drawHand(odds.hand), ...drawOdds(odds)];
  return { said: [make("span", { class: "reason" }, odds.headline)], actions: [button("See more", showAnswer, "to-answer")], drawn };
}

function promptForCards() {
  const count = missing();
  if (count === HAND_SIZE) return { said: [mode.value === "odds" ? "Pick up to five cards. The rest may be any cards." : "Pick five cards, and the advice appears."] };
  const leaveBlank = button("Leave blank", () => ((hand.value = withBlanks(typedCards())), refresh()));
  return { said: [`Pick ${count} more.`], actions: mode.value === "call" ? [leaveBlank] : [] };
}

/** Bring the whole page into line with the form, and resolve once the answer shows. */
async function refresh() {
  drawForm();
  remember();
  const question = questionNow();
  const own = { question: `${mode.value} ${question}`, table: JSON.stringify([table.players, table.ruleFields()]), isSolving: false };
  // Calling a request off stops its solve, which the new question would need just the same.
  if (pending?.question === own.question || (pending?.isSolving && pending.table === own.table)) return pending.done;
  const signal = latest();
  pending = null;
  if (missing() && !isAboutAKind()) return show(promptForCards());
  pending = own;
  return (own.done = answer(own, question, signal));
}

async function answer(own, question, signal) {
  show({ drawn: [...byId("answer").childNodes] });
  byId("answer").setAttribute("aria-busy", true);
  setWaiting(status, "Playing it out…");
  const onProgress = (text) => {
    own.isSolving = text.startsWith("Solving");
    status.textContent = text;
  };
  const work = { call: adviseCall, play: adviseCard, odds: giveOdds }[mode.value];
  const outcome = await work(question, { signal, onProgress }).catch((error) => ({ error }));
  if (signal.aborted) return;
  pending = null;
  if (own.question !== `${mode.value} ${questionNow()}`) return refresh();
  address.isAnswered = !outcome.error && mode.value !== "play";
  show(outcome);
}

/** A new deal at the same table. */
function clear() {
  [hand.value, where.value, played, auction.calls, auction.seat] = ["", "", [], [], 0];
  exchange.set(() => []);
  if (mode.value === "play") mode.value = "call";
  byId("tricks").replaceChildren();
  refresh();
  scrollTo(0, 0);
}

export function setUpAdvise() {
  const asked = new URLSearchParams(location.search);
  const words = (name) => (asked.get(name) ?? "").split(/[ ,]+/).filter(Boolean);
  auction.calls = words("bids").map((call) => call.toLowerCase()).map((call) => ({ p: "pass", nap: "5" })[call] ?? call);
  auction.seat = Math.min(Math.max(Number(asked.get("seat")) - 1, -1) + 1 || auction.calls.length + 1, table.dealtIn) - 1;
  mode.value = asked.get("ask") === "odds" ? "odds" : asked.has("seat") ? "play" : "call";
  played = words("played");
  exchange.set(words);
  for (const field of [hand, where, pool]) field.value = asked.get(field.name) ?? "";
  roundsLeft.value = asked.get("rounds_left") ?? 0;
  setScore((asked.get("score") ?? "").split(/\s*[,;]\s*|\s+/), table.players, auction.seat);
  for (const [box, name] of [["score-box", "score"], ["pool-box", "pool"], ["kind-box", "where"]]) byId(box).open = asked.has(name);

  addEventListener("popstate", () => location.search === address.search || location.reload());
  byId("clear").addEventListener("click", clear);
  hand.addEventListener("input", () => {
    if (!pending?.isSolving) [pending] = [null, latest()];
    show({ said: ["Press Advise when the hand is typed."] });
    pack.draw(table.rules, typedCards());
    remember();
  });
  form.addEventListener("change", refresh);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (matchMedia("(pointer: coarse)").matches) document.activeElement.blur(); // or the keyboard would hide the answer
    await waitingOn(event.submitter, refresh());
    if (mode.value !== "play" && byId("answer").hasChildNodes()) byId("answer-panel").scrollIntoView({ block: "nearest" });
  });
}

export function showAdvise() {
  table.showIn(form, { nameOf: (at) => `In seat ${at + 1 + (at >= auction.seat)}`, onChange: refresh });
  refresh();
}
