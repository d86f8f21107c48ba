// A look-up and no more: every figure was worked out when the page was made.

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

let hand = [];
let calls = [];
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
    leads: take(Uint8Array, data.classes * data.trumps.length),
    isProved: take(Uint8Array, data.classes * data.trumps.length),
    chips: take(Int16Array, sum(data.rows) * data.groups, true),
  };
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** The tables know a hand with its best suit as spades, its next as hearts, and so on. */
function inTableOrder() {
  const own = (suit) => hand.filter((card) => card !== JOKER && (card & 3) === suit);
  const strength = (suit) => sum(own(suit).map((card) => 2 ** 13 + 2 ** (card >> 2)));
  const suits = [0, 1, 2, 3].sort((one, other) => strength(one) - strength(other));
  const renamed = (card) => (card === JOKER ? card : (card & ~3) + suits.indexOf(card & 3));
  const cards = [...hand].sort((one, other) => renamed(one) - renamed(other));
  return { cards, best: suits[3], key: sum(cards.map((card, place) => renamed(card) * (JOKER + 1) ** place)) };
}

const legalCalls = () => data.legal[Math.max(0, ...calls)];

function drawAnswer() {
  if (hand.length < 5) {
    byId("verdict").textContent = hand.length ? `Tap ${5 - hand.length} more.` : "Tap your five cards.";
    return byId("chips").replaceChildren();
  }
  const { cards, best, key } = inTableOrder();
  const at = tables.keys.indexOf(key);
  const first = sum(data.rows.slice(0, data.pages[calls.join("")]));
  const chips = legalCalls().map((each, row) => {
    const isProved = tables.isProved[(Math.max(each, 1) - 1) * data.classes + at];
    const [least, most] = data.limits[calls.join("")][row][isProved];
    return Math.min(Math.max(tables.chips[(first + row) * data.groups + tables.groups[at]] * data.step, least), most);
  });
  const call = legalCalls()[chips.indexOf(Math.max(...chips))];
  const bid = call || Number(data.mustPlay && calls.length === data.players - 1 && !sum(calls));
  const lead = bid && cards[tables.leads[(bid - 1) * data.classes + at]];
  const naming = lead === JOKER && data.trumps[bid - 1] ? `, naming ${SUIT_NAMES[best]}` : "";
  byId("verdict").textContent = bid ? `Bid ${data.calls[bid]} and lead ${shown(lead)}${naming}.` : "Pass.";
  byId("chips").replaceChildren(...legalCalls().map((each, row) => {
    const size = Math.abs(chips[row]).toFixed(1);
    const item = make("li", { className: each === (bid || call) ? "best" : "" }, `${data.calls[each]} `);
    item.append(make("b", {}, Number(size) ? `${chips[row] < 0 ? "−" : "+"}${size}` : size));
    return item;
  }));
}

function make(tag, properties, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function draw() {
  const hadFocus = byId("calls").contains(document.activeElement);
  const isDealer = calls.length === data.players - 1;
  const said = calls.map((call) => data.calls[call]).join(", ");
  byId("heard").textContent = `${calls.length ? `Calls so far: ${said}.` : "You speak first."} ${isDealer ? "You deal." : `Or did seat ${calls.length + 1} call?`}`;
  byId("calls").setAttribute("aria-label", `Seat ${calls.length + 1} called`);
  byId("calls").replaceChildren(...legalCalls().map((call) =>
    make("button", { disabled: isDealer, onclick: () => change(hand, [...calls, call]) }, data.calls[call])));
  byId("undo").disabled = !calls.length;
  if (hadFocus) (isDealer ? byId("undo") : byId("calls").firstChild).focus();
  byId("held").textContent = `Your cards: ${hand.map(shown).join(" ")}`;
  for (const button of buttons) button.setAttribute("aria-pressed", hand.includes(Number(button.value)));
  drawAnswer();
}

function change(newHand, newCalls) {
  [hand, calls] = [newHand, newCalls];
  draw();
}

function cardButton(card, place) {
  const pick = () => change(hand.includes(card) ? hand.filter((each) => each !== card) : [...hand.slice(0, 4), card], calls);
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
