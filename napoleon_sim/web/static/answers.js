// Drawing what the analyses say.

import { make, table } from "./dom.js";
import { callName, cardText, margin, percent, signed } from "./words.js";

const chips = (row) => signed(row.chips, 2) + margin(row.chips, row.low, row.high);
const isScored = (advice) => "wins_match" in advice.options[0];
const winsMatch = (advice, text) => (isScored(advice) ? [text] : []);
const remarks = (advice) => [
  ...advice.notes.map((note) => make("p", { class: "note" }, note)),
  make("p", { class: "small" }, advice.footer),
];

export function drawCallAdvice(advice) {
  const rows = advice.options.map((row) => ({
    best: row.call === advice.best,
    cells: [callName(row.call), ...winsMatch(advice, percent(row.wins_match)), chips(row), row.lead ? percent(row.wins_auction) : "",
      percent(row.makes), row.lead ? cardText(row.lead) : ""],
  }));
  return [
    make("h2", { class: "verdict" }, advice.headline),
    ...advice.reasons.map((reason) => make("p", {}, reason)),
    table("Every call", ["Call", ...winsMatch(advice, "Wins match"), "Chips", "Wins auction", "Makes", "Lead"], rows),
    make("h3", {}, advice.best === "pass" && !advice.lead ? "Tricks you take in defence" : "Tricks you take when you declare"),
    make("ol", { class: "spread" }, advice.tricks.map(drawChance)),
    ...remarks(advice),
  ];
}

function drawChance({ tricks, chance, low, high }) {
  const bar = make("i");
  bar.style.setProperty("--share", chance);
  const range = `${(100 * low).toFixed(1)}% to ${(100 * high).toFixed(1)}%`;
  return make("li", { title: range }, percent(chance), bar, make("span", { class: "unseen" }, " for "), make("b", {}, `${tricks}`));
}

export function drawCardAdvice(advice, nameOf) {
  const named = (text) => text.replace(/Seat (\d)/g, (_, seat) => nameOf(seat));
  const rows = advice.options.map((row) => ({
    best: row.card === advice.best,
    cells: [cardText(row.card), ...winsMatch(advice, percent(row.wins_match)), chips(row)],
  }));
  return [
    make("h2", { class: "verdict" }, advice.headline),
    ...advice.reasons.map((reason) => make("p", {}, named(reason))),
    table("Every card", ["Card", ...winsMatch(advice, "Wins match"), "Chips"], rows),
    drawHoldings(advice.holdings, nameOf),
    ...remarks(advice),
  ];
}

function drawHoldings(holdings, nameOf) {
  const seats = [...new Set(holdings.map((row) => row.seat))];
  const rows = holdings.filter((row) => row.seat === seats[0]).map(({ card }) => {
    const own = holdings.filter((row) => row.card === card);
    return { best: own.some((row) => row.decides), cells: [cardText(card), ...own.map((row) => percent(row.chance))] };
  });
  return make("details", {}, make("summary", {}, "Who holds what"), table("Who holds what", ["Card", ...seats.map(nameOf)], rows));
}

export function drawCoaching(coaching, isOver) {
  const rows = coaching.decisions.map((row) => {
    const name = row.trick ? cardText : callName;
    const cost = row.best === row.chosen ? "0" : row.cost.toFixed(2) + margin(row.cost, row.low, row.high);
    const grade = make("span", { class: row.grade === "error" ? "error-grade" : row.grade ?? false }, row.grade ?? "");
    return { cells: [row.trick ? `Trick ${row.trick}` : "Call", name(row.chosen), name(row.best), cost, grade] };
  });
  const cost = Math.abs(coaching.skill).toFixed(1) + margin(coaching.skill, coaching.low, coaching.high, 1);
  const luck = signed(coaching.luck, 1) + margin(coaching.luck, coaching.luck_low, coaching.luck_high, 1);
  return [
    make("h2", {}, "The coach"),
    table("Your decisions", ["Decision", "You", "Best", "Cost", "Grade"], rows),
    make("h3", {}, isOver ? "How much was luck" : "So far"),
    make("p", {}, `Your chips have changed by ${signed(coaching.chips)}. Your decisions cost ${cost}, and luck gave ${luck}.`),
    make("p", { class: "small" }, `Judged only on what you could see. Seed ${coaching.seed}; ± is a 95% interval.`),
  ];
}

export function drawReview(review) {
  const who = (row) => row.name ?? `Seat ${row.seat}`;
  const figure = (value, low, high) => (value === null ? "" : signed(value, 1) + margin(value, low, high, 1));
  const totals = review.seats.map((row) => ({
    cells: [who(row), row.chips === null ? "" : signed(row.chips), figure(row.skill, row.low, row.high), figure(row.luck, row.luck_low, row.luck_high)],
  }));
  const graded = review.decisions.filter((row) => row.grade).map((row) => {
    const name = row.trick ? cardText : callName;
    return { cells: [`${row.deal}`, who(row), name(row.chosen), name(row.best), row.cost.toFixed(1)] };
  });
  return [
    make("h2", {}, review.headline),
    make("ol", {}, review.costliest.map((line) => make("li", {}, line))),
    table("Skill and luck", ["Who", "Chips", "Skill", "Luck"], totals),
    make("p", { class: "small" }, "Skill is minus what a player’s own decisions cost. Luck is the rest of their chips."),
    ...(graded.length > 3 ? [make("details", {}, make("summary", {}, "Every costly decision"), table("Every costly decision", ["Deal", "Who", "Chose", "Best", "Cost"], graded))] : []),
    ...review.errors.map((line) => make("p", { class: "error" }, line)),
    ...remarks(review),
  ];
}
