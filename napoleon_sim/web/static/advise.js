// The Advise page. The address holds the question.

import { drawCallAdvice } from "./answers.js";
import { ask, withProgress } from "./api.js";
import { byId, fillSelect, make, setWaiting, showError } from "./dom.js";
import { setUpTableFields } from "./table-fields.js";
import { JOKER, RANKS, SUITS, callName, drawCard } from "./words.js";

const form = byId("question");
const { hand, players, score } = form.elements;
let menu, chosen, pending, answering;
let bids = [];
let lastRead = {};
let shownFor = location.search;

/** Only for lighting up the pack: the server is what reads a hand. */
function typedCards() {
  if (hand.value === lastRead.text) return lastRead.cards;
  const text = hand.value.toUpperCase().replaceAll("10", "T").replace(/[♠♥♦♣]/g, (suit) => SUITS["♠♥♦♣".indexOf(suit)]);
  const pairs = text.replace(/JOKER|🃏/g, JOKER).replaceAll("\ufe0f", "").match(/JK|[2-9TJQKA][SHDC]|[SHDC][2-9TJQKA]/g) ?? [];
  return [...new Set(pairs.map((pair) => (SUITS.includes(pair[0]) ? pair[1] + pair[0] : pair)))];
}

function drawPack() {
  const ranks = [...RANKS.slice(0, chosen.rules().pack / 4)];
  const button = (card) => drawCard(card, { tabindex: card === "AS" ? 0 : -1, onclick: () => pick(card) });
  byId("pack").replaceChildren(...[...SUITS].map((suit) => make("div", { class: "suit" }, ranks.map((rank) => button(rank + suit)))));
  if (chosen.rules().joker) byId("pack").append(make("div", { class: "suit" }, button(JOKER)));
  markPack();
}

function markPack() {
  const cards = typedCards();
  for (const card of byId("pack").querySelectorAll(".card")) card.setAttribute("aria-pressed", cards.includes(card.dataset.card));
}

function moveInPack(event) {
  const cards = [...byId("pack").querySelectorAll(".card")];
  const row = chosen.rules().pack / 4;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
  if (!step) return;
  event.preventDefault();
  const next = cards.at((cards.indexOf(event.target) + step) % cards.length);
  for (const card of cards) card.tabIndex = card === next ? 0 : -1;
  next.focus();
}

function pick(card) {
  const cards = typedCards();
  const now = cards.includes(card) ? cards.filter((each) => each !== card) : [...cards.slice(0, 4), card];
  hand.value = now.join(" ");
  markPack();
  adviseIfReady();
}

function legalAfter(before) {
  const { calls } = chosen.rules();
  const high = Math.max(0, ...before.map((call) => calls.indexOf(call)));
  return ["pass", ...calls.slice(high + 1).filter((call) => (menu.only_over[call] ?? calls[high]) === calls[high])];
}

/** A box for each seat that has spoken, and one for the seat that is yours unless it calls. */
function drawCalls() {
  const focused = document.activeElement.id;
  const illegal = bids.findIndex((call, seat) => seat >= players.value - 1 || !legalAfter(bids.slice(0, seat)).includes(call));
  if (illegal >= 0) bids = bids.slice(0, illegal);
  const boxes = [...bids, ""].slice(0, players.value - 1).map((call, seat) => {
    const select = make("select", { id: `call-${seat + 1}`, onchange: () => bids.splice(seat, 1, select.value) });
    fillSelect(select, [["", "That's me"], ...legalAfter(bids.slice(0, seat)).map((each) => [each, callName(each)])], call);
    return make("label", {}, `Seat ${seat + 1} `, select);
  });
  byId("calls").replaceChildren(...boxes);
  if (focused.startsWith("call-")) byId(focused)?.focus();
}

function adviseIfReady() {
  const missing = 5 - typedCards().length;
  if (missing <= 0) return advise();
  pending?.abort();
  remember("");
  setWaiting(byId("advise-status"), "");
  byId("advise-status").textContent = missing === 5 ? "Pick five cards, and the advice appears here." : `Pick ${missing} more.`;
  byId("advise-error").textContent = "";
  byId("answer").replaceChildren();
}

/** Each question answered is a step in the browser's history. */
function remember(search) {
  if (search === shownFor) return;
  history[shownFor ? "pushState" : "replaceState"](null, "", location.pathname + search + location.hash);
  shownFor = location.search;
}

async function makePocketPage() {
  const status = byId("pocket-status");
  const table = new URLSearchParams(["players", "rules", "settle", "pack", "joker"].map((name) => [name, form.elements[name].value]));
  byId("pocket").disabled = true;
  setWaiting(status, "Working out every hand…");
  const outcome = await withProgress(ask(`pocket?${table}`), status).catch((error) => error);
  setWaiting(status, "");
  byId("pocket").disabled = false;
  if (outcome instanceof Error) return showError(status, outcome, makePocketPage);
  status.append(make("a", { href: URL.createObjectURL(outcome), download: "nap.html" }, "Download the pocket page"));
}

function advise() {
  const fields = [...new FormData(form), ["bids", bids.join(",")]];
  const isSaid = ([name, value]) => name === "hand" || (name === "rounds_left" ? score.value.trim() : value.trim());
  const question = new URLSearchParams([...fields.filter(isSaid), ...chosen.opponents().map((name) => ["opponents", name])]);
  // Enter fires a change and then a submit, which share one request.
  const isOnItsWay = shownFor === `?${question}` && pending && !pending.signal.aborted;
  remember(`?${question}`);
  return isOnItsWay ? answering : (answering = answer(question));
}

async function answer(question) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const [status, shown] = [byId("advise-status"), byId("answer")];
  byId("advise-error").textContent = "";
  shown.setAttribute("aria-busy", true);
  setWaiting(status, "Playing it out…");
  try {
    const advice = await withProgress(ask(`advice?${question}`, { signal }), status);
    if (signal.aborted) return;
    lastRead = { text: question.get("hand"), cards: advice.hand };
    markPack();
    const cards = advice.hand.map((card) => drawCard(card, { classes: card === advice.lead?.slice(0, 2) ? "chosen" : "" }));
    shown.replaceChildren(make("div", { class: "cards" }, cards), ...drawCallAdvice(advice));
    setWaiting(status, "");
    status.append(make("span", { class: "unseen" }, advice.headline));
  } catch (error) {
    if (signal.aborted) return;
    shown.replaceChildren();
    setWaiting(status, "");
    showError(byId("advise-error"), error, () => (answering = answer(question)));
  }
  pending = null;
  shown.setAttribute("aria-busy", false);
}

const showAnswer = () => byId("answer-panel").scrollIntoView({ block: "nearest" });

export function setUpAdvise(given) {
  menu = given;
  const question = new URLSearchParams(location.search);
  const spelt = (call) => ({ p: "pass", nap: "5" })[call] ?? call;
  bids = (question.get("bids") ?? "").toLowerCase().split(/[ ,]+/).filter(Boolean).map(spelt);
  chosen = setUpTableFields(form, menu, (at) => `In seat ${at + 1 + (at >= bids.length)}`, question);
  for (const name of ["hand", "score", "rounds_left"]) form.elements[name].value = question.get(name) ?? form.elements[name].value;
  byId("score-box").open = Boolean(score.value);

  addEventListener("popstate", () => location.search === shownFor || location.reload());
  byId("pocket").addEventListener("click", makePocketPage);
  hand.addEventListener("input", () => {
    pending?.abort();
    setWaiting(byId("advise-status"), "");
    byId("answer").replaceChildren();
    markPack();
  });
  byId("pack").addEventListener("keydown", moveInPack);
  byId("pack").addEventListener("click", () => typedCards().length === 5 && showAnswer());
  byId("clear").addEventListener("click", () => {
    hand.value = "";
    markPack();
    adviseIfReady();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    advise().then(showAnswer);
  });
  form.addEventListener("change", ({ target }) => {
    if (target === hand) return hand.value.trim() ? advise() : adviseIfReady();
    if (["rules", "pack", "joker"].includes(target.name)) drawPack();
    drawCalls();
    if (target.id.startsWith("call-")) chosen.drawOpponents();
    adviseIfReady();
  });
  drawPack();
  drawCalls();
  if (question.has("hand")) answering = answer(question);
  else adviseIfReady();
}
