// Drawing what there is to learn: the rules, the words, the crib and the maxims.

import { folded, make, table } from "./dom.js";

const WORDS = {
  Trick: "One card from each player. The best card takes it, and a deal has five.",
  Lead: "The first card of a trick. The declarer leads first, and after that whoever took the last trick.",
  "Follow suit": "To play a card of the suit that was led. You must, if you have one.",
  Trump: "A card of the suit that the declarer leads first. Any trump beats any card of another suit.",
  Void: "Having no card of a suit. When it is led, you may trump or throw.",
  Ruff: "To play a trump when you can’t follow suit.",
  Throw: "To give up a card of another suit when you can’t follow. It can’t win.",
  Call: "A bid or a pass. A bid promises a number of tricks.",
  Declarer: "The highest bidder, who plays alone to make the bid.",
  Defenders: "All the other players. They are partners for that deal.",
  Nap: "A bid of all five tricks.",
  "Side card": "A card that isn’t a trump.",
  "Long suit": "Two cards or more of a suit. A singleton is your only card of one.",
  Master: "The best card left in its suit.",
  "Draw trumps": "To lead trumps, so that the others must play theirs.",
  Misère: "At some tables, a bid to take no trick at all.",
  Widow: "At some tables, a card dealt face down for the declarer. To peep is to pay for a look at it.",
  Pool: "At some tables, chips that build up until someone makes Nap.",
  Crib: "A way to count your hand in points, which tells you what to bid.",
  Maxim: "A rule of thumb that tells you which card to play.",
};

/** @param {string} text */
const paragraph = (text) => make("p", {}, text);

/** @param {HowToPlay} rules */
export const drawRules = ({ paragraphs, bids }) => [
  make("h2", {}, "How your table plays Nap"),
  ...Object.entries(paragraphs).flatMap(([heading, text]) => [make("h3", {}, heading), paragraph(text)]),
  make("h3", {}, "The bids, from the lowest up"),
  table(
    "The bids",
    ["Bid", "To take", "Wins", "Loses"],
    bids.map(({ bid, takes, win, lose }) => ({ cells: [bid, takes, `${win}`, `${lose}`] })),
  ),
];

export const drawWords = () => [
  make("h2", {}, "The words"),
  make(
    "dl",
    {},
    Object.entries(WORDS).flatMap(([word, meaning]) => [make("dt", {}, word), make("dd", {}, meaning)]),
  ),
];

/** @param {Primer} primer */
export const drawCrib = ({ crib }) => [
  make("h2", {}, "How to judge a hand"),
  paragraph("Tricks come from many trumps, high trumps and aces. This crib turns them into points for your table."),
  make(
    "div",
    { class: "crib" },
    crib.map((part) =>
      typeof part === "string"
        ? paragraph(part)
        : table(
            part.columns[0],
            part.columns,
            part.data.map((cells) => ({ cells })),
          ),
    ),
  ),
  make(
    "p",
    { class: "small" },
    "A side card is one that isn’t a trump. The crib is made for strong opponents, and takes no account of the score, or of a pool that has grown.",
  ),
];

/** @param {Primer} primer */
export const drawMaxims = ({ maxims, how_to_follow: howToFollow }) => [
  make("h2", {}, "How to play the cards"),
  make("h3", {}, "As the declarer"),
  paragraph(
    "Make your longest suit trumps, and lead it from the top. Once the others’ trumps are gone, your side winners are safe.",
  ),
  make("h3", {}, "In defence"),
  paragraph(
    "The defenders are one side: three tricks between you beat a bid of 3, two beat 4, and one beats Nap. Take the declarer’s trick if you can, but not a partner’s. When you can’t win, play low, and keep a high card for the last trick.",
  ),
  make("h3", {}, "The maxims for your table"),
  paragraph(`${howToFollow} Those that begin “Declaring” are not for a defender.`),
  ...[...new Set(maxims.map(({ when }) => when))].flatMap((heading) => [
    make("h4", {}, heading),
    make(
      "ol",
      { start: maxims.findIndex(({ when }) => when === heading) + 1 },
      maxims
        .filter(({ when }) => when === heading)
        .map(({ words, example }) => make("li", {}, words, Boolean(example) && folded("Example", paragraph(example)))),
    ),
  ]),
];
