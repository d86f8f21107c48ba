// A look-up: every figure was worked out when the page was made.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const RANKS = "23456789TJQKA";
const SUITS = "CDHS";
const JOKER = 52;
const SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"];
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

const numberOf = (card) => (card === "JK" ? JOKER : 4 * RANKS.indexOf(card[0]) + SUITS.indexOf(card[1]));
const shown = (card) => (card === JOKER ? "Joker" : `${RANKS[card >> 2].replace("T", "10")}${"♣♦♥♠"[card & 3]}\ufe0e`);
const spoken = (card) => (card === JOKER ? "joker" : `${RANK_NAMES[RANKS[card >> 2]] ?? RANKS[card >> 2]} of ${SUIT_NAMES[card & 3]}`);

const [BLIND, CHOOSING, NO_USE, OF_USE] = [0, 1, 2, 3];
const [DEALT, PEEPED] = [0, -1];

let hand = []; // the five that were dealt, and then any that were seen or drawn
let calls = [];
let stage = DEALT; // or PEEPED, or the bid for which cards were drawn
let tables;

async function unpack() {
  const packed = new Blob([Uint8Array.from(atob(data.tables), (letter) => letter.charCodeAt(0))]);
  const bytes = new Uint8Array(await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  let at = 0;
  function take(Kind, count, isDifferences) {
    const numbers = new Kind(count);
    for (let plane = 0; plane < Kind.BYTES_PER_ELEMENT; plane++) {
      for (let index = 0; index < count; index++) numbers[index] |= bytes[at++] << (8 * plane);
    }
    if (isDifferences) for (let index = 1; index < count; index++) numbers[index] += numbers[index - 1];
    return numbers;
  }
  return {
    keys: take(Int32Array, data.classes, true),
    groups: take(Uint16Array, data.classes),
    leads: take(Uint8Array, data.classes * (data.calls.length - 1)),
    isProved: take(Uint8Array, data.classes * (data.calls.length - 1)),
    chips: take(Int16Array, sum(data.rows) * data.groups, true),
  };
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** Rank the suits of some cards from the worst to the best: by length, and then by high cards. */
function suitsInOrder(cards) {
  const own = (suit) => cards.filter((card) => card !== JOKER && (card & 3) === suit);
  const strength = (suit) => sum(own(suit).map((card) => 2 ** 13 + 2 ** (card >> 2)));
  return [0, 1, 2, 3].sort((one, other) => strength(one) - strength(other));
}

/** The tables know a hand with its best suit as spades, its next as hearts, and so on. */
function inTableOrder(five) {
  const suits = suitsInOrder(five);
  const renamed = (card) => (card === JOKER ? card : (card & ~3) + suits.indexOf(card & 3));
  const cards = [...five].sort((one, other) => renamed(one) - renamed(other));
  const key = sum(cards.map((card, place) => renamed(card) * (JOKER + 1) ** place));
  return { cards, best: suits[3], at: tables.keys.indexOf(key) };
}

/** After a peep the tables go by the best suit from its top, and then the highest other cards. */
function bestFive(six) {
  const best = suitsInOrder(six)[3];
  const side = six.filter((card) => card !== JOKER && (card & 3) !== best);
  const least = Math.min(...(side.length ? side : six));
  return six.filter((card) => card !== least);
}

const legalCalls = () => data.legal[Math.max(0, ...calls)];
const cardsWanted = () => 5 + (stage === PEEPED ? 1 : (data.bids[stage]?.draw ?? 0));
const pointFor = (sight) => data.points[[sight, ...calls].map((each) => each.toString(16)).join("")];

function chipsAt(sight, row, at) {
  const first = sum(data.rows.slice(0, pointFor(sight)[0]));
  return tables.chips[(first + row) * data.groups + tables.groups[at]] * data.step;
}

/** Give each move that may be made, with the chips that it can expect. */
function options() {
  const dealt = hand.slice(0, 5);
  const kept = stage === PEEPED ? bestFive(hand) : dealt;
  const found = legalCalls().map((call, row) => {
    const cards = call && !data.bids[call].draw ? dealt : kept; // only a draw brings the widow in
    const sight = stage !== PEEPED ? BLIND : cards.includes(hand[5]) ? OF_USE : NO_USE;
    const { at } = inTableOrder(cards);
    const isProved = tables.isProved[(Math.max(call, 1) - 1) * data.classes + at];
    const [least, most] = data.limits[pointFor(sight)[1]][row][isProved];
    return { call, name: data.calls[call], chips: Math.min(Math.max(chipsAt(sight, row, at), least), most) };
  });
  if (!data.hasPeep || stage === PEEPED || found.length === 1) return found;
  const { at } = inTableOrder(dealt);
  const gain = chipsAt(CHOOSING, 1, at) - chipsAt(CHOOSING, 0, at);
  return [...found, { call: PEEPED, name: "Peep", chips: Math.max(...found.map((each) => each.chips)) + gain }];
}

/** Say what to throw, if anything, and what to lead. */
function playOf(call, held) {
  const bid = data.bids[call];
  const kept = held.length > 5 ? keptFor(bid, held, inPack) : held;
  const { cards, best, at } = inTableOrder(kept);
  const lead = cards[tables.leads[(call - 1) * data.classes + at]];
  const naming = lead === JOKER && bid.trumps ? `, naming ${SUIT_NAMES[best]}` : "";
  const thrown = held.filter((card) => !kept.includes(card)).map(shown).join(" ");
  return `${thrown && `throw ${thrown} and `}lead ${shown(lead)}${naming}`;
}

function adviceFor(call) {
  if (call === PEEPED) return "Peep.";
  if (!call) return "Pass.";
  const { draw } = data.bids[call];
  if (!draw) return `Bid ${data.calls[call]} and ${playOf(call, hand.slice(0, 5))}.`;
  if (cardsWanted() === 5 + draw) return `Bid ${data.calls[call]}, ${playOf(call, hand)}.`;
  return `Bid ${data.calls[call]}${data.hasPeep && stage !== PEEPED ? ", and don't peep" : ""}.`;
}

function drawAnswer() {
  const say = (words, ...items) => {
    byId("verdict").textContent = words[0].toUpperCase() + words.slice(1);
    byId("chips").replaceChildren(...items);
  };
  const missing = cardsWanted() - hand.length;
  if (!hand.length) return say("Tap your five cards.");
  if (hand.length < 5) return say(`Tap ${5 - hand.length} more.`);
  if (missing) return say(stage === PEEPED ? "Tap the widow." : `Tap ${missing} more that you drew.`);
  if (data.bids[stage]) return say(`${playOf(stage, hand)}.`);
  const every = options();
  const best = every.reduce((one, other) => (other.chips > one.chips ? other : one));
  const call = best.call || Number(data.mustPlay && calls.length === data.players - 1 && !sum(calls));
  say(adviceFor(call), ...every.map(({ call: own, name, chips }) => {
    const size = Math.abs(chips).toFixed(1);
    const item = make("li", { className: own === call ? "best" : "" }, `${name} `);
    item.append(make("b", {}, Number(size) ? `${chips < 0 ? "−" : "+"}${size}` : size));
    return item;
  }));
}

/** Offer a button for a peep and for each draw, by which to tap more than five cards. */
function drawStages() {
  const focused = [...byId("stages").children].indexOf(document.activeElement);
  const draws = legalCalls().filter((call) => data.bids[call]?.draw);
  const stages = [...(data.hasPeep && legalCalls().length > 1 ? [PEEPED] : []), ...draws];
  byId("stages").replaceChildren(...stages.map((own) => {
    const words = own === PEEPED ? "I peeped" : `Drew for ${data.calls[own]}`;
    const button = make("button", { onclick: () => change(hand, calls, own === stage ? DEALT : own) }, words);
    button.setAttribute("aria-pressed", own === stage);
    return button;
  }));
  byId("stages").children[focused]?.focus();
}

function make(tag, properties, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function draw() {
  const hadFocus = byId("calls").contains(document.activeElement);
  const isLast = calls.length === data.players - 1;
  const said = calls.map((call) => data.calls[call]).join(", ");
  byId("heard").textContent = `${calls.length ? `Calls so far: ${said}.` : "You speak first."} ${isLast ? (data.dealerSitsOut ? "You speak last." : "You deal.") : `Or did seat ${calls.length + 1} call?`}`;
  byId("calls").setAttribute("aria-label", `Seat ${calls.length + 1} called`);
  byId("calls").replaceChildren(...legalCalls().map((call) =>
    make("button", { disabled: isLast, onclick: () => change(hand, [...calls, call]) }, data.calls[call])));
  byId("undo").disabled = !calls.length;
  if (hadFocus) (isLast ? byId("undo") : byId("calls").firstChild).focus();
  byId("held").textContent = `Your cards: ${hand.map(shown).join(" ")}`;
  for (const button of buttons) button.setAttribute("aria-pressed", hand.includes(Number(button.value)));
  drawStages();
  drawAnswer();
}

function change(newHand, newCalls, newStage = DEALT) {
  [calls, stage] = [newCalls, newStage];
  hand = newHand.slice(0, cardsWanted());
  draw();
}

function cardButton(card, place) {
  const pick = () => change(hand.includes(card) ? hand.filter((each) => each !== card) : [...hand.slice(0, cardsWanted() - 1), card], calls, stage);
  const look = card !== JOKER && [1, 2].includes(card & 3) ? "red" : "";
  const button = make("button", { value: card, className: look, tabIndex: place ? -1 : 0, onclick: pick }, shown(card));
  button.setAttribute("aria-label", spoken(card));
  return button;
}

const inPack = data.pack.map(numberOf);
const buttons = [...inPack.filter((card) => card !== JOKER), ...inPack.filter((card) => card === JOKER)].map(cardButton);
const perSuit = Math.floor(buttons.length / 4);
for (let start = 0; start < buttons.length; start += perSuit) {
  byId("pack").appendChild(make("div", { className: "suit" })).append(...buttons.slice(start, start + perSuit));
}
byId("pack").onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perSuit, ArrowDown: perSuit }[event.key];
  if (!step) return;
  event.preventDefault();
  const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
  for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
  next.focus();
};
byId("undo").onclick = () => {
  change(hand, calls.slice(0, -1));
  if (!calls.length) byId("calls").firstChild.focus();
};
byId("clear").onclick = () => change([], []);

if (isNewEnough) {
  tables = await unpack();
  for (const part of document.querySelectorAll("[hidden]")) part.hidden = false;
  document.body.classList.add("running");
  draw();
}
