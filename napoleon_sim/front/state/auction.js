// The calls of the deal that advice is asked about, and which seat is yours.

import { byId, fillSelect, make, redraw } from "../draw/dom.js";
import { table } from "./table.js";
import { callName } from "./words.js";

/** `seat` counts from 0. The calls from yours on matter only for advice in play. */
export const auction = { calls: [], seat: 0 };

export const callsBefore = () => auction.calls.slice(0, auction.seat);

function box(id, label, choices, value, choose) {
  const select = make("select", { id, onchange: () => choose(select.value) });
  fillSelect(select, choices, value);
  return make("label", {}, `${label} `, select);
}

/** Give every seat a call that is legal after those before it, which failing any other is a pass. */
function makeLegal() {
  auction.seat = Math.min(auction.seat, table.dealtIn - 1);
  const wanted = auction.calls;
  auction.calls = [];
  for (let seat = 0; seat < table.dealtIn; seat++) {
    auction.calls.push(table.legalCalls(auction.calls).includes(wanted[seat]) ? wanted[seat] : "pass");
  }
}

const choicesFor = (seat) => table.legalCalls(auction.calls.slice(0, seat)).map((call) => [call, callName(call)]);

/** A box for each seat that has spoken, and one for the seat that is yours unless it calls. */
function boxesUpToYours() {
  return auction.calls.slice(0, Math.min(auction.seat + 1, table.dealtIn - 1)).map((call, seat) =>
    box(`call-${seat + 1}`, `Seat ${seat + 1}`, [["", "That's me"], ...choicesFor(seat)], seat < auction.seat ? call : "", (choice) => {
      auction.calls[seat] = choice || "pass";
      auction.seat = choice ? Math.max(auction.seat, seat + 1) : seat;
    }));
}

function boxesForAll() {
  const seats = auction.calls.map((_, seat) => [seat, `Seat ${seat + 1}`]);
  return [
    box("your-seat", "You are in", seats, auction.seat, (seat) => (auction.seat = Number(seat))),
    ...auction.calls.map((call, seat) =>
      box(`call-${seat + 1}`, seat === auction.seat ? "Your call" : `Seat ${seat + 1}`, choicesFor(seat), call, (choice) => (auction.calls[seat] = choice))),
  ];
}

export function drawAuction(isOver) {
  makeLegal();
  byId("calls-legend").textContent = isOver ? "All the calls" : "Calls before yours";
  redraw(byId("calls"), ...(isOver ? boxesForAll() : boxesUpToYours()));
}
