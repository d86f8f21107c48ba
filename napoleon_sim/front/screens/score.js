// The boxes for everyone's chips. They go clockwise from you, so your chips stay yours when your seat changes.

import { byId, make } from "../draw/dom.js";

const MOST_PLAYERS = 7;
const boxes = Array.from({ length: MOST_PLAYERS }, () => make("input", { type: "number", min: -1e9, max: 1e9, step: 1 }));
const names = boxes.map(() => make("span"));
byId("scores").append(...boxes.map((box, person) => make("label", {}, names[person], box)));

export function drawScore(players, yourSeat) {
  boxes.forEach((box, person) => {
    const side = person === 1 ? ", on your left" : person === players - 1 ? ", on your right" : "";
    names[person].textContent = person ? `Chips of seat ${((yourSeat + person) % players) + 1}${players > 2 ? side : ""}` : "Your chips";
    box.parentNode.hidden = person >= players;
  });
  const missing = scoreBySeat(players, yourSeat).filter((chips) => !chips).length;
  byId("score-note").textContent = missing && missing < players ? "The score counts once everyone’s chips are filled in." : "";
}

const boxOf = (seat, players, yourSeat) => boxes[(seat - yourSeat + players) % players];

/** As text, which is empty where a box is. */
export const scoreBySeat = (players, yourSeat) => Array.from({ length: players }, (_, seat) => boxOf(seat, players, yourSeat).value);

export function setScore(bySeat, players, yourSeat) {
  bySeat.slice(0, players).forEach((chips, seat) => (boxOf(seat, players, yourSeat).value = chips));
}
