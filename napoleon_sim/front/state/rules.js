// The rules that have a control: each one's choices, and its value in words.

import { callName, plural } from "./words.js";

/** @typedef {{ choices: Choice[][], said: (value: Choice) => string, label?: (value: Choice) => string, isFor?: (rules: Rules) => boolean }} Rule */

const YES_OR_NO = [
  [false, "No"],
  [true, "Yes"],
];
/** @param {Choice} bid */
const misereBelow = (bid) => ({ no: "No", top: "Highest" })[`${bid}`] ?? `Below ${callName(bid)}`;
/** @param {Choice} count */
const chips = (count) => (Number(count) ? plural(Number(count), "chip") : "nothing");
/** @param {...number} counts */
const inChips = (...counts) => counts.map((count) => [count, count ? chips(count) : "Nothing"]);

/**
 * A rule that has `isFor` is shown only where that holds of the rules in force.
 * @type {Record<string, Rule>}
 */
export const RULES = {
  pack: {
    choices: [52, 48, 44, 40, 36, 32, 28, 24].map((size) => [size, `${size} cards`]),
    said: (size) => `${size} cards`,
  },
  joker: { choices: YES_OR_NO, said: (has) => (has ? "a joker" : "no joker") },
  min_bid: {
    choices: [1, 2, 3, 4, 5].map((bid) => [bid, callName(bid)]),
    said: (bid) => `a lowest bid of ${callName(bid)}`,
  },
  misere: {
    choices: ["no", "3", "4", "5"].map((bid) => [bid, misereBelow(bid)]),
    label: misereBelow,
    said: (bid) =>
      bid === "no" ? "no Misère" : `Misère ${misereBelow(bid).replace(/^./, (first) => first.toLowerCase())}`,
  },
  misere_trumps: {
    choices: YES_OR_NO,
    said: (has) => `Misère ${has ? "with" : "without"} trumps`,
    isFor: (rules) => rules.misere !== "no",
  },
  all_pass: {
    choices: [
      ["void", "Deal again"],
      ["double", "Stakes double"],
      ["dealer", "Dealer plays"],
      ["eldest", "First seat plays"],
    ],
    said: (who) =>
      `${{ void: "a new deal", double: "doubled stakes", dealer: "the dealer plays", eldest: "the first seat plays" }[`${who}`]} if all pass`,
  },
  settle: {
    choices: [
      ["declarer", "Declarer only"],
      ["every-bidder", "Every bidder"],
    ],
    said: (who) => `${who === "declarer" ? "only the declarer’s" : "every"} bid is settled`,
  },
  draw: {
    choices: [0, 1, 2, 3, 4, 5].map((cards) => [cards, cards ? plural(cards, "card") : "No"]),
    said: (cards) => (cards ? `a widow of ${plural(Number(cards), "card")}` : "no widow"),
  },
  peep: {
    choices: [[0, "No"], ...inChips(1, 2, 3)],
    said: (price) => (price ? `a peep for ${chips(price)}` : "no peep"),
    isFor: (rules) => Object.values(rules.bids).some((bid) => bid.draw === 1),
  },
  garnet: { choices: YES_OR_NO, said: (has) => `${has ? "" : "no "}Sir Garnet` },
  wellington_lead: {
    choices: [
      ["any", "Any card"],
      ["lowest", "Lowest of a suit"],
    ],
    said: (lead) => `Wellington leads ${lead === "any" ? "any card" : "low"}`,
    isFor: (rules) => "wellington" in rules.bids,
  },
  dealer_sits_out: {
    choices: [[0, "Never"], ...[4, 5, 6].map((size) => [size, `At ${size} or more`]), [7, "At 7"]],
    said: (size) => (size ? `the dealer sits out from ${size} players` : "the dealer never sits out"),
  },
  shuffle: {
    choices: [
      ["always", "Every deal"],
      ["after-nap", "After a Nap"],
    ],
    said: (when) => (when === "always" ? "a shuffle for every deal" : "a shuffle only after a made Nap"),
  },
  ante: { choices: inChips(0, 1, 2, 5), said: (count) => `an ante of ${chips(count)}` },
  dealer_pays: { choices: inChips(0, 1, 2, 5), said: (count) => `${chips(count)} from each dealer` },
  failed_nap: {
    choices: [...inChips(0, 1, 2, 5), ["doubles", "Doubles it"]],
    said: (count) => `a failed Nap ${count === "doubles" ? "doubles the pool" : `pays in ${chips(count)}`}`,
  },
};

/**
 * @param {Rules} rules
 * @param {string} name
 */
export const choiceOf = (rules, name) => /** @type {Choice} */ (rules[name]);

/**
 * Word each way in which `rules` differ from `usual`.
 * @param {Rules} rules
 * @param {Rules} usual
 */
export function differences(rules, usual) {
  const changed = Object.entries(RULES).filter(
    ([name, { isFor }]) => rules[name] !== usual[name] && (isFor?.(rules) ?? true),
  );
  // A numbered bid that `usual` lacks is played for its own number.
  const otherStakes = rules.calls
    .slice(1)
    .filter((bid) => `${rules.stakes[bid]}` !== `${usual.stakes[bid] ?? [bid, bid]}`);
  return [
    ...changed.map(([name, { said }]) => said(choiceOf(rules, name))),
    ...otherStakes.map((bid) => `${callName(bid)} at ${rules.stakes[bid].join("/")}`),
  ];
}
