// The players, rules and settlement, which both pages ask for.

import { fillSelect } from "./dom.js";

const SETTLEMENTS = [["declarer", "Declarer"], ["every-bidder", "Every bidder"]];

/** Fill a form's three fields, and return a function that gives the chosen rules. */
export function setUpTableFields(form, menu, wanted = new URLSearchParams()) {
  const { players, rules, settle } = form.elements;
  const chosen = () => menu.rules.find(({ name }) => name === rules.value);
  const sizes = () => [2, 3, 4, 5, 6].filter((size) => 5 * size <= chosen().pack);
  fillSelect(rules, menu.rules.map(({ name }) => name), wanted.get("rules"));
  fillSelect(players, sizes(), wanted.get("players") ?? 4);
  fillSelect(settle, SETTLEMENTS, wanted.get("settle") ?? chosen().settle);
  rules.onchange = () => fillSelect(players, sizes());
  return chosen;
}
