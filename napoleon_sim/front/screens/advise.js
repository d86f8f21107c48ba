// The Advise screen: what to call, what to play, and the odds. The address holds the question.

import { drawCallAdvice, drawCardAdvice, drawDiscardAdvice, drawOdds } from "../draw/answers.js";
import { drawCard } from "../draw/cards.js";
import { button, byId, find, make, redraw, setWaiting, showError, waitingOn } from "../draw/dom.js";
import { makePack } from "../draw/pack.js";
import { drawAuction, drawScore, drawWidow } from "../draw/question-form.js";
import { drawCompany, showTableIn } from "../draw/table-controls.js";
import { drawTricks } from "../draw/tricks.js";
import { ask, failure, oneAtATime } from "../state/api.js";
import { auction } from "../state/auction.js";
import { exchange } from "../state/exchange.js";
import { question } from "../state/question.js";
import { table } from "../state/table.js";
import { BLANK, callName, cardText, HAND_SIZE, JOKER, plural, SUITS, suitName } from "../state/words.js";
import { dropStalePocketPage } from "./pocket-maker.js";

/** @typedef {{ said?: (Node | string)[], actions?: Element[], drawn?: Node[], error?: Failure }} Shown */
/** @typedef {(request: URLSearchParams, how: import("../state/api.js").How) => Promise<Shown>} Work */
/** @typedef {{ asked: string, table: string, isSolving: boolean, done?: Promise<void> }} Pending */

const form = byId("question");
/** @param {string} name */
const input = (name) => find(`[name=${name}]`, HTMLInputElement, form);
const [hand, where, pool, roundsLeft] = ["hand", "where", "pool", "rounds_left"].map(input);
const status = byId("advise-status");
const pack = makePack(byId("pack"), pick);
const latest = oneAtATime();
/** @type {Pending | null} The request in flight. */
let pending = null;
let address = { search: location.search, isAnswered: false };

/**
 * Make a control's action, which changes the question and then asks it.
 * @param {() => unknown} change
 */
const changing = (change) => () => {
  change();
  return refresh();
};

/** @param {Card} card */
function pick(card) {
  if (question.tap(card)) refresh();
  else byId("hand-full").hidden = false;
}

function drawForm() {
  const { cards, isFollowingPlay } = question;
  form.dataset.mode = question.mode;
  find(`[name=mode][value=${question.mode}]`, HTMLInputElement).checked = true;
  [hand.value, where.value, pool.value] = [question.hand, question.where, question.pool];
  if (roundsLeft !== document.activeElement) roundsLeft.value = question.roundsLeft;
  drawAuction();
  drawWidow();
  drawScore();
  drawCompany();
  dropStalePocketPage();
  byId("hand-full").hidden = true;
  byId("old-score").hidden = !question.hasOldScore;
  byId("falling").hidden = !isFollowingPlay;
  byId("what-to-tap").textContent = exchange.instruction;
  if (!question.played.length) byId("tricks").replaceChildren();
  const place = byId(isFollowingPlay ? "pack-in-play" : "pack-for-hand");
  if (byId("pack").parentNode !== place) place.append(byId("pack"));
  if (isFollowingPlay) pack.draw(table.rules, [...cards, ...exchange.drawn], question.gone);
  else pack.draw(table.rules, cards);
}

/** Each question that was answered is a step in the browser's history. A deal's cards are not. */
function remember() {
  const search = `${question.address()}` === `${table.query()}` ? "" : `?${question.address()}`;
  if (search === address.search) return;
  history[address.isAnswered ? "pushState" : "replaceState"](null, "", location.pathname + search + location.hash);
  address = { search: location.search, isAnswered: false };
}

const showAnswer = () => byId("answer-panel").scrollIntoView();
const why = () => button("Why?", showAnswer, "to-answer");

/** @param {string} mode */
function switchTo(mode) {
  question.mode = mode;
  const answered = refresh();
  if (mode === "play") byId("calls-legend").scrollIntoView();
  return answered;
}

/**
 * `said` goes in the bar that stays in view, with its `actions`, and `drawn` in the panel.
 * @param {Shown} shown
 */
function show({ said = [], actions = [], drawn = [], error }) {
  setWaiting(status, "");
  status.append(...said);
  showError(byId("advise-error"), error ?? null, refresh);
  const lastPlayed = exchange.isDone ? question.played.at(-1) : undefined;
  const last = lastPlayed ?? exchange.last;
  const takeBack = changing(() => (exchange.isDone && question.played.pop()) || exchange.undo());
  const undo = question.isFollowingPlay && last ? [button(`Undo ${cardText(last)}`, takeBack)] : [];
  redraw(byId("advise-actions"), ...actions, ...undo);
  byId("answer").replaceChildren(...drawn);
  byId("answer").setAttribute("aria-busy", "false");
}

/**
 * Head an answer with the table that it is for, and the cards.
 * @param {Card[]} cards
 * @param {string | null} [chosen]
 */
function heading(cards, chosen) {
  const request = question.request();
  const setting = [
    table.inWords(table.rules, table.players),
    request.has("pool") && `A pool of ${plural(Number(question.pool), "chip")}.`,
    request.has("score") && "Playing to the score.",
  ];
  return [
    make("p", { class: "small setting" }, setting.filter(Boolean).join(" ")),
    make(
      "div",
      { class: "cards" },
      cards.map((card) => drawCard(card, chosen?.includes(card) ? "chosen" : "")),
    ),
  ];
}

/**
 * @param {URLSearchParams} request
 * @param {Card[]} cards
 */
function noteReading(request, cards) {
  question.lastRead = { text: request.get("hand"), cards: cards.filter((card) => card !== BLANK) };
  drawForm();
}

/** @param {CallAdvice} advice */
function stepAfter(advice) {
  if (advice.hand.includes(BLANK)) return button("See the odds", () => switchTo("odds").then(showAnswer));
  if (advice.best === "peep") return button("Say what you saw", () => byId("peeped").focus());
  return button("Follow the play", () => {
    auction.calls[auction.seat] = advice.best;
    switchTo("play");
  });
}

/** @type {Work} */
async function adviseCall(request, how) {
  /** @type {CallAdvice} */
  const advice = await ask(`advice?${request}`, how);
  noteReading(request, advice.hand);
  const drawn = [
    ...heading(advice.hand, advice.lead),
    ...drawCallAdvice(advice),
    make("p", { class: "actions start" }, stepAfter(advice)),
  ];
  return { said: [make("b", {}, advice.headline)], actions: [why()], drawn };
}

/** @type {Work} */
async function adviseDiscard(request, how) {
  byId("tricks").replaceChildren();
  if (exchange.drawn.length < exchange.size) return { said: [`You won the auction. ${exchange.instruction}.`] };
  /** @type {DiscardAdvice} */
  const advice = await ask(`advice?${request}`, how);
  const drawn = [...heading([...advice.hand, ...advice.drawn], advice.best), ...drawDiscardAdvice(advice)];
  return { said: [make("b", {}, advice.headline)], actions: [why()], drawn };
}

/** @returns {Shown} */
function askForTrumps() {
  const actions = [...SUITS].map((suit) =>
    button(
      suitName(suit),
      changing(() => question.played.splice(0, 1, `${JOKER}:${suit}`)),
    ),
  );
  return { said: ["Which suit does the joker name as trumps?"], actions };
}

/**
 * @param {Position} position
 * @returns {Shown}
 */
function dealOver({ events, declarer, contract }) {
  const taken = events.filter((event) => event.taken_by === declarer).length;
  const name = declarer ? `Seat ${auction.seatOf(declarer)}` : "You";
  return {
    said: [`${name} played for ${callName(contract)}, and took ${plural(taken, "trick")}.`],
    actions: [button("Next deal", clear)],
  };
}

/** @type {Work} */
async function adviseCard(request, how) {
  if (!exchange.isDone) return adviseDiscard(request, how);
  if (question.played[0] === JOKER) {
    const beforeTheLead = new URLSearchParams([...request].filter(([name]) => name !== "played"));
    if ((await ask(`position?${beforeTheLead}`, how)).names_trumps) return askForTrumps();
  }
  /** @type {Position} */
  const position = await ask(`position?${request}`, how);
  /** @type {[Person, string][]} */
  const people = auction.calls.map((_, seat) => [
    (seat - auction.seat + table.players) % table.players,
    seat === auction.seat ? "You" : `Seat ${seat + 1}`,
  ]);
  noteReading(request, position.dealt);
  byId("tricks").replaceChildren(...drawTricks(position.events, people));
  if (position.declarer === null) return { said: ["So far everyone passes. Set the calls that were made."] };
  if (position.to_play === null) return dealOver(position);
  if (position.to_play)
    return { said: [`Seat ${auction.seatOf(position.to_play)} is next: tap the card that they play.`] };
  /** @type {CardAdvice} */
  const advice = await ask(`advice?${request}`, how);
  const held = [...position.dealt, ...position.drawn].filter((card) => !question.gone.includes(card));
  const firstSentence = (advice.reasons[0] ?? "").replace(/\. .*/s, ".");
  return {
    said: [make("b", {}, advice.headline), " ", make("span", { class: "reason" }, firstSentence)],
    actions: [why()],
    drawn: [...heading(held, advice.best), ...drawCardAdvice(advice)],
  };
}

/** @type {Work} */
async function giveOdds(request, how) {
  /** @type {Odds} */
  const odds = await ask(`odds?${request}`, how);
  const misere = table.rules.calls.includes("misere") ? await ask(`odds?${request}&bid=misere`, how) : null;
  const drawn = [...heading(odds.hand), ...drawOdds(odds, misere)];
  return {
    said: [make("span", { class: "reason" }, odds.headline)],
    actions: [button("See more", showAnswer, "to-answer")],
    drawn,
  };
}

/** @type {Record<string, Work>} */
const WORK = { call: adviseCall, play: adviseCard, odds: giveOdds };

/** @returns {Shown} */
function promptForCards() {
  const { missing, mode } = question;
  if (missing === HAND_SIZE)
    return {
      said: [
        mode === "odds"
          ? "Pick up to five cards. The rest may be any cards."
          : "Pick five cards, and the advice appears.",
      ],
    };
  return {
    said: [`Pick ${missing} more.`],
    actions:
      mode === "call"
        ? [
            button(
              "Leave blank",
              changing(() => question.leaveBlank()),
            ),
          ]
        : [],
  };
}

const askedNow = () => `${question.mode} ${question.request()}`;

/**
 * Bring the whole screen into line with the question, and resolve once the answer shows.
 * @returns {Promise<void>}
 */
async function refresh() {
  auction.makeLegal();
  drawForm();
  remember();
  /** @type {Pending} */
  const own = { asked: askedNow(), table: JSON.stringify([table.players, table.ruleFields()]), isSolving: false };
  // Calling a request off stops its solve, which the new question would need just the same.
  if (pending?.asked === own.asked || (pending?.isSolving && pending.table === own.table)) return pending.done;
  const signal = latest();
  pending = null;
  if (!question.isReady) return show(promptForCards());
  pending = own;
  own.done = answer(own, signal);
  return own.done;
}

/**
 * @param {Pending} own
 * @param {AbortSignal} signal
 */
async function answer(own, signal) {
  show({ drawn: [...byId("answer").childNodes] });
  byId("answer").setAttribute("aria-busy", "true");
  setWaiting(status, "Playing it out…");
  const onProgress = (/** @type {string} */ text) => {
    own.isSolving = text.startsWith("Solving");
    status.textContent = text;
  };
  /** @type {Shown} */
  const outcome = await WORK[question.mode](question.request(), { signal, onProgress }).catch((error) => ({
    error: failure(error),
  }));
  if (signal.aborted) return;
  pending = null;
  if (own.asked !== askedNow()) return refresh();
  address.isAnswered = !outcome.error && question.mode !== "play";
  show(outcome);
}

function clear() {
  question.clear();
  refresh();
  scrollTo(0, 0);
}

/** Take in the boxes that are plain text, and the kind of question. */
function readForm() {
  question.mode = find("[name=mode]:checked", HTMLInputElement).value;
  [question.where, question.pool, question.roundsLeft] = [where.value, pool.value, roundsLeft.value || "0"];
  exchange.peeped = find("#peeped", HTMLSelectElement).value;
}

function typeHand() {
  question.setHand(hand.value);
  if (!pending?.isSolving) {
    pending = null;
    latest();
  }
  drawForm();
  show({ said: ["Press Advise when the hand is typed."] });
  remember();
}

/** Open the boxes that hold something. */
function openBoxes() {
  const holds = { "score-box": question.score.some(Boolean), "pool-box": question.pool, "kind-box": question.where };
  for (const [id, held] of Object.entries(holds)) byId(id).toggleAttribute("open", Boolean(held));
}

function acceptScore() {
  question.hasOldScore = false;
  byId("old-score").hidden = true;
}

function setUp() {
  question.read(new URLSearchParams(location.search));
  openBoxes();
  addEventListener("popstate", () => location.search === address.search || location.reload());
  byId("clear").addEventListener("click", clear);
  for (const id of ["score-box", "pool-box"]) byId(id).addEventListener("input", acceptScore);
  byId("update-score").addEventListener("click", () => {
    acceptScore();
    openBoxes();
    (question.pool ? pool : find("#scores input", HTMLInputElement)).focus();
  });
  form.addEventListener("input", (event) => (event.target === hand ? typeHand() : readForm()));
  form.addEventListener("change", changing(readForm));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (matchMedia("(pointer: coarse)").matches) for (const box of form.querySelectorAll("input")) box.blur(); // or the keyboard would hide the answer
    await waitingOn(event.submitter, refresh());
    if (question.mode !== "play" && byId("answer").hasChildNodes())
      byId("answer-panel").scrollIntoView({ block: "nearest" });
  });
}

/** @type {import("../main.js").Screen} */
export const advise = {
  setUp,
  show() {
    showTableIn(form, { nameOf: (at) => `In seat ${auction.seatOf(at + 1)}`, onChange: refresh });
    refresh();
  },
};
