// Drawing what the analyses say.

import { callName, cardsText, cardText, figure, percent, signed } from "../state/words.js";
import { button, folded, make, table } from "./dom.js";

/** @typedef {(seat: number) => string} NameOf */

const DEALS_AT_ONCE = 12;
const TOLD_AT_ONCE = 3;
const DISCARDS_SHOWN = 6;
/** @param {Option} row */
const chips = (row) => figure(row.chips, row.low, row.high);
/**
 * @param {Option} row
 * @param {string} key
 */
function chance(row, key) {
  const [value, low, high] = [key, `${key}_low`, `${key}_high`].map(
    (name) => /** @type {number | undefined} */ (row[name]),
  );
  return percent(value ?? null, low, high);
}
/**
 * @param {{ options: Option[] }} advice
 * @param {string} text
 */
const ifScored = (advice, text) => ("wins_match" in advice.options[0] ? [text] : []);
/** @type {NameOf} */
const bySeat = (seat) => `Seat ${seat}`;
/**
 * @param {string} text
 * @param {NameOf} nameOf
 */
const named = (text, nameOf) => text.replace(/Seat (\d)/g, (_, seat) => nameOf(Number(seat)));
/** @param {Answer} answer */
const remarks = (answer, nameOf = bySeat) => [
  ...answer.notes.map((note) => make("p", { class: "note" }, named(note, nameOf))),
  folded("How this was worked out", make("p", { class: "small" }, answer.footer)),
];

/**
 * The idea and the first reasons show, and the rest are folded.
 * @param {Answer} answer
 */
function reasons({ idea, reasons: first, details = [] }, nameOf = bySeat) {
  const line = (/** @type {string} */ text) => make("p", {}, named(text, nameOf));
  return [
    ...(idea ? [make("p", { class: "idea" }, idea)] : []),
    ...first.map(line),
    ...(details.length ? [folded("More detail", details.map(line))] : []),
  ];
}

/** @param {CallAdvice} advice */
export function drawCallAdvice(advice, nameOf = bySeat) {
  const ifLed = (/** @type {string} */ text) => (advice.options.some((row) => row.lead) ? [text] : []);
  const rows = advice.options.map((row) => ({
    best: row.call === advice.best,
    cells: [
      callName(row.call),
      ...ifScored(advice, chance(row, "wins_match")),
      chips(row),
      row.lead || row.call !== "pass" ? chance(row, "wins_auction") : "",
      chance(row, "makes"),
      ...ifLed(row.lead ? cardText(row.lead) : ""),
    ],
  }));
  return [
    make("h2", { class: "verdict" }, advice.headline),
    ...reasons(advice, nameOf),
    ...(advice.best === "peep" ? [drawReplies(advice)] : []),
    table(
      "Every call",
      ["Call", ...ifScored(advice, "Wins match"), "Chips", "Wins auction", "Then makes", ...ifLed("Lead")],
      rows,
    ),
    make(
      "h3",
      {},
      advice.best === "peep"
        ? "Tricks you take after a peep"
        : advice.discussed === advice.best
          ? "Tricks you take when your bid is played"
          : "Tricks you take in defence",
    ),
    make("ol", { class: "spread" }, advice.tricks.map(drawChance)),
    ...remarks(advice, nameOf),
  ];
}

/**
 * What to call on seeing each widow. The commonest call comes last, and takes all the others.
 * @param {CallAdvice} advice
 */
function drawReplies({ replies, options }) {
  const groups = options
    .map(({ call }) => ({ call, widows: replies.filter((row) => row.call === call).map((row) => cardText(row.widow)) }))
    .filter(({ widows }) => widows.length)
    .sort((one, other) => one.widows.length - other.widows.length);
  return make(
    "ul",
    { "aria-label": "After the peep" },
    groups.map(({ call, widows }, at) =>
      make(
        "li",
        {},
        make("b", {}, call === "pass" ? "Pass" : `Bid ${callName(call)}`),
        at < groups.length - 1 ? ` if the widow is ${widows.join(" ")}.` : ` with any ${at ? "other" : "widow"}.`,
      ),
    ),
  );
}

/** @param {DiscardAdvice} advice */
export function drawDiscardAdvice(advice, nameOf = bySeat) {
  const rows = advice.options.slice(0, DISCARDS_SHOWN).map((row) => ({
    best: row.discard === advice.best,
    cells: [
      cardsText(row.discard),
      cardText(row.lead),
      ...ifScored(advice, chance(row, "wins_match")),
      chips(row),
      chance(row, "makes"),
    ],
  }));
  return [
    make("h2", { class: "verdict" }, advice.headline),
    ...reasons(advice, nameOf),
    table("The best discards", ["Throw", "Lead", ...ifScored(advice, "Wins match"), "Chips", "Makes"], rows),
    ...remarks(advice, nameOf),
  ];
}

/** @param {CallAdvice["tricks"][number]} row */
function drawChance({ tricks, chance, low, high }) {
  const bar = make("i");
  bar.style.setProperty("--share", `${chance}`);
  const range = `${(100 * low).toFixed(1)}% to ${(100 * high).toFixed(1)}%`;
  return make(
    "li",
    { title: range },
    percent(chance, low, high),
    bar,
    make("span", { class: "unseen" }, " for "),
    make("b", {}, `${tricks}`),
  );
}

/** @param {CardAdvice} advice */
export function drawCardAdvice(advice, nameOf = bySeat) {
  const rows = advice.options.map((row) => ({
    best: row.touching,
    cells: [cardText(row.card), ...ifScored(advice, chance(row, "wins_match")), chips(row)],
  }));
  return [
    make("h2", { class: "verdict" }, advice.headline),
    ...reasons(advice, nameOf),
    table("Every card", ["Card", ...ifScored(advice, "Wins match"), "Chips"], rows),
    drawHoldings(advice.holdings, nameOf),
    ...remarks(advice, nameOf),
  ];
}

/**
 * @param {Holding[]} holdings
 * @param {NameOf} nameOf
 */
function drawHoldings(holdings, nameOf) {
  const seats = [...new Set(holdings.map((row) => row.seat))];
  const rows = holdings
    .filter((row) => row.seat === seats[0])
    .map(({ card }) => {
      const own = holdings.filter((row) => row.card === card);
      return {
        best: own.some((row) => row.decides),
        cells: [cardText(card), ...own.map((row) => percent(row.chance, row.low, row.high))],
      };
    });
  return folded("Who holds what", table("Who holds what", ["Card", ...seats.map(nameOf)], rows));
}

/**
 * @param {Coaching} coaching
 * @param {boolean} isOver
 * @param {(step: number) => void} goTo
 */
export function drawCoaching(coaching, isOver, goTo) {
  const chosen = coaching.decisions.filter((row) => row.deals);
  const line = (/** @type {Decision} */ row) =>
    make(
      "li",
      { class: row.grade ? "costly" : false },
      row.trick ? `Trick ${row.trick}: ` : "",
      row.verdict,
      row.hinted ? " (After a hint.) " : " ",
      button("See it", () => goTo(row.step), "link"),
    );
  const cost = figure(-coaching.skill, -coaching.high, -coaching.low, 1, false);
  return [
    make("h2", {}, "The coach"),
    chosen.length
      ? make("ul", { "aria-label": "Your decisions" }, chosen.map(line))
      : make("p", {}, "You had no real choice in this deal."),
    make("h3", {}, isOver ? "How much was luck" : "So far"),
    make("p", {}, coaching.summary),
    folded(
      "How this was worked out",
      make(
        "p",
        { class: "small" },
        `Each choice was played out against the best one, on hands that fit what you could see. Those costs, in chips, add up to ${cost} (a 95% interval; seed ${coaching.seed}). Luck is the rest: the cards, and the others’ mistakes.`,
      ),
    ),
  ];
}

/**
 * `misere` is the odds of the same hand when it plays for no trick, at a table that has that bid.
 * @param {Odds} odds
 * @param {Odds | null} misere
 */
export function drawOdds(odds, misere) {
  /** @type {(label: string, share: number, low: number, high: number) => import("./dom.js").Row} */
  const line = (label, share, low, high) => {
    const bar = make("i", { class: "reach" });
    bar.style.setProperty("--share", `${share}`);
    return { cells: [label, bar, percent(share, low, high)] };
  };
  const rows = odds.tricks
    .filter((row) => row.tricks)
    .map((row) => line(row.tricks === 5 ? "All 5" : `${row.tricks} or more`, row.at_least, row.low, row.high));
  const fails = misere?.tricks.find((row) => row.tricks === 1);
  if (fails) rows.push(line("None, at Misère", 1 - fails.at_least, 1 - fails.high, 1 - fails.low));
  return [
    make("h2", {}, odds.headline),
    make("figure", { class: "odds" }, table("The chance of each number of tricks", ["Tricks", "", "Chance"], rows)),
    make(
      "p",
      { class: "small" },
      "Each is the chance of taking that many when you play for them. Every deal counts, even one in which someone would outbid you.",
    ),
    ...reasons(odds),
    ...remarks(odds),
  ];
}

/** @param {Mistake} mistake */
function drawMistake({ title, hand, calls, tricks, verdict }) {
  /** @type {(label: string, text: string) => HTMLElement[]} */
  const fact = (label, text) => (text ? [make("dt", {}, label), make("dd", {}, text)] : []);
  return make(
    "li",
    {},
    make("b", {}, title),
    make("dl", {}, fact("Hand", hand), fact("Calls", calls), fact("Tricks", tricks)),
    verdict,
  );
}

/**
 * A long list is folded, so that the mistakes stay in sight.
 * @param {string[]} lines
 */
function dealsAsRead(lines) {
  const list = make(
    "ul",
    {},
    lines.map((line) => make("li", {}, line)),
  );
  return lines.length > DEALS_AT_ONCE ? folded(`How the ${lines.length} deals were read`, list) : list;
}

/** @param {Review} review */
export function drawReview(review) {
  const some = (/** @type {number} */ deals) =>
    deals === review.reviewed ? `${deals}` : `${deals} of ${review.reviewed}`;
  const totals = review.seats.map((row) => ({
    cells: [
      row.who,
      some(row.sat - row.undecided),
      row.chips === null ? "" : signed(row.chips),
      ...(row.graded && row.chips !== null
        ? [figure(row.skill, row.low, row.high, 1), figure(row.luck, row.luck_low, row.luck_high, 1)]
        : ["", ""]),
    ],
  }));
  const [costliest, others] = [review.mistakes.slice(0, TOLD_AT_ONCE), review.mistakes.slice(TOLD_AT_ONCE)];
  return [
    make("h2", {}, review.headline),
    ...review.summary.slice(1).map((line) => make("p", {}, line)),
    dealsAsRead(review.understood ?? []), // an answer that an older version left in this tab has none
    ...(costliest.length
      ? [make("h3", {}, "What cost most"), make("ol", { class: "mistakes" }, costliest.map(drawMistake))]
      : []),
    ...(others.length
      ? [
          folded(
            `${others.length} more that cost something`,
            make("ol", { class: "mistakes", start: TOLD_AT_ONCE + 1 }, others.map(drawMistake)),
          ),
        ]
      : []),
    table("Skill and luck", ["Who", "Deals", "Chips", "Skill", "Luck"], totals),
    make(
      "p",
      { class: "small" },
      "Skill is minus what a player’s own decisions cost. Luck is the rest of their chips.",
    ),
    ...remarks(review),
  ];
}
