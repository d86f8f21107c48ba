// Drawing the boxes of the Advise screen's question: the calls, the widow and the score.

import { auction } from "../state/auction.js";
import { exchange } from "../state/exchange.js";
import { question } from "../state/question.js";
import { table } from "../state/table.js";
import { callName, cardText, suitsOf } from "../state/words.js";
import { box, byId, fillSelect, find, make, redraw } from "./dom.js";

const MOST_PLAYERS = 7;

/** @param {number} seat */
const choicesFor = (seat) => table.legalCalls(auction.calls.slice(0, seat)).map((call) => [call, callName(call)]);

/** A box for each seat that has spoken, and one for the seat that is yours unless it calls. */
function boxesUpToYours() {
  return auction.calls.slice(0, Math.min(auction.seat + 1, table.dealtIn - 1)).map((call, seat) =>
    box(
      `call-${seat + 1}`,
      `Seat ${seat + 1}`,
      [["", "That's me"], ...choicesFor(seat)],
      seat < auction.seat ? call : "",
      (choice) => {
        auction.calls[seat] = choice || "pass";
        auction.seat = choice ? Math.max(auction.seat, seat + 1) : seat;
      },
    ),
  );
}

function boxesForAll() {
  const seats = auction.calls.map((_, seat) => [seat, `Seat ${seat + 1}`]);
  const yours = box("your-seat", "You are in", seats, auction.seat, (seat) => {
    auction.seat = Number(seat);
  });
  const calls = auction.calls.map((call, seat) =>
    box(
      `call-${seat + 1}`,
      seat === auction.seat ? "Your call" : `Seat ${seat + 1}`,
      choicesFor(seat),
      call,
      (choice) => {
        auction.calls[seat] = choice;
      },
    ),
  );
  return [yours, ...calls];
}

export function drawAuction() {
  const isOver = question.mode === "play";
  byId("calls-legend").textContent = isOver ? "All the calls" : "Calls before yours";
  byId("sitting-out").hidden = table.dealtIn === table.players;
  redraw(byId("calls"), ...(isOver ? boxesForAll() : boxesUpToYours()));
}

export function drawWidow() {
  const unseen = suitsOf(table.rules)
    .flat()
    .filter((card) => !question.cards.includes(card));
  const cards = [...new Set([...unseen, exchange.peeped])].filter(Boolean);
  const choices = [["", "I haven’t peeped"], ...cards.map((card) => [card, cardText(card)])];
  fillSelect(find("#peeped", HTMLSelectElement), choices, exchange.peeped);
  byId("widow").hidden = !table.rules.peep;
}

const scores = Array.from({ length: MOST_PLAYERS }, (_, who) => {
  const name = make("span");
  const input = make("input", { type: "number", min: -1e9, max: 1e9, step: 1 });
  input.addEventListener("input", () => {
    question.chips[who] = input.value;
  });
  return { name, input, label: make("label", {}, name, input) };
});
byId("scores").append(...scores.map(({ label }) => label));

export function drawScore() {
  const { players } = table;
  scores.forEach(({ name, input, label }, who) => {
    const side = who === 1 ? ", on your left" : who === players - 1 ? ", on your right" : "";
    name.textContent = who ? `Chips of seat ${auction.seatOf(who)}${players > 2 ? side : ""}` : "Your chips";
    label.hidden = who >= players;
    if (input !== document.activeElement) input.value = question.chips[who] ?? "";
  });
  const missing = question.score.filter((chips) => !chips).length;
  byId("score-note").textContent =
    missing && missing < players ? "The score counts once everyone’s chips are filled in." : "";
}
