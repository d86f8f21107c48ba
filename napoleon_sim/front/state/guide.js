// What a guided deal says of each stage. The hint, the crib and the maxims then say what to do.

import { kept } from "./storage.js";
import { NAMES, YOU } from "./story.js";
import { callName, plural, suitName } from "./words.js";

const KEY = "nap-guide";
let isOn = kept.get(KEY) !== "off";

/** It is on for someone who has never turned it off or defended a deal with it. */
export const guide = {
  get isOn() {
    return isOn;
  },
  set isOn(wanted) {
    isOn = wanted;
    kept.set(KEY, wanted ? "on" : "off");
  },
};

/** @type {(count: number, already: number) => string} */
const tricks = (count, already) => plural(count, already ? "more trick" : "trick");

/** @param {Match} match */
function ofTheCall({ events }) {
  const high = events.findLast(({ call }) => call && call !== "pass");
  const choice = high ? `Beat ${NAMES[high.who]}’s ${callName(high.call ?? null)}, or pass.` : "Bid, or pass.";
  return `A bid promises so many of the five tricks, with trumps of your choice. ${choice}`;
}

/** @param {Match} match */
function ofTheAim({ events, declarer, target }) {
  const takers = events.flatMap(({ taken_by: who }) => who ?? []);
  const taken = takers.filter((who) => who === declarer).length;
  const name = NAMES[declarer ?? YOU];
  if (!target && taken) return "The bid has failed, but the deal is played out.";
  if (!target) return declarer === YOU ? "You must lose every trick." : `You defend: make ${name} take a trick.`;
  const toBeat = 6 - target - (takers.length - taken);
  if (taken >= target || toBeat <= 0)
    return `The bid ${taken >= target ? "is made" : "has failed"}, but the deal is played out.`;
  if (declarer === YOU) return `You are the declarer, and need ${tricks(target - taken, taken)}.`;
  return `You defend against ${name}. The bid fails if the defence takes ${tricks(toBeat, takers.length - taken)}.`;
}

/** @param {Match} match */
function ofTheTrick({ events, names_trumps: namesTrumps }) {
  const cards = events.filter(({ card }) => card);
  const led = cards[cards.findLastIndex(({ taken_by: who }) => who !== undefined) + 1]?.card;
  if (!cards.length) return namesTrumps ? "The suit that you lead now becomes trumps." : "There are no trumps.";
  if (!led) return "You took the trick, so you lead any card.";
  const suit = suitName(led);
  return `Follow suit${suit ? ` with ${suit}` : ""} if you can. If not, play any card.`;
}

/** @param {Match} match */
export function stageInWords(match) {
  if (match.phase === "bidding") return ofTheCall(match);
  if (match.phase === "discarding") return "Keep the five cards that suit your bid. Nobody sees what you throw.";
  return `${ofTheAim(match)} ${ofTheTrick(match)}`;
}
