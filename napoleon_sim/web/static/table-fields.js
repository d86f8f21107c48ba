// The players, the rules and the opponents, which both pages ask for.

import { fillSelect, make } from "./dom.js";

const SETTLEMENTS = [["declarer", "Declarer"], ["every-bidder", "Every bidder"]];
const PACKS = [52, 48, 44, 40, 36, 32, 28, 24].map((size) => [size, `${size} cards`]);
const DIFFERENT = "different";

/** Fill a form's fields. `who` names each other player. Returns what is chosen. */
export function setUpTableFields(form, menu, who, wanted = new URLSearchParams()) {
  const { players, rules, settle, pack, joker } = form.elements;
  const book = () => menu.rules.find(({ name }) => name === rules.value);
  const chosen = () => ({ ...book(), pack: Number(pack.value), joker: joker.value === "true" });
  const sizes = () => [2, 3, 4, 5, 6].filter((size) => 5 * size <= chosen().pack + chosen().joker);
  const asInBook = (asked) => {
    fillSelect(settle, SETTLEMENTS, asked.get("settle") ?? book().settle);
    fillSelect(pack, PACKS, asked.get("pack") ?? book().pack);
    fillSelect(joker, [[false, "No"], [true, "Yes"]], asked.get("joker") ?? book().joker);
  };

  let named = wanted.getAll("opponents");
  const choices = [["", "Strongest"], ...new Set([...menu.opponents, ...named.filter(Boolean)])];
  const box = form.querySelector(".opponents");
  const all = make("select");
  fillSelect(all, [...choices, [DIFFERENT, "Each their own…"]], named.length > 1 ? DIFFERENT : named[0]);
  const each = () => [...box.querySelectorAll("select")].slice(1).map((select) => select.value);
  function drawOpponents() {
    const own = (at) => {
      const select = make("select", { onchange: () => (named = each()) });
      fillSelect(select, choices, named[at] ?? "");
      return make("label", {}, `${who(at)} `, select);
    };
    while (box.children.length > 1) box.lastChild.remove();
    if (all.value === DIFFERENT) box.append(...Array.from({ length: players.value - 1 }, (_, at) => own(at)));
  }

  fillSelect(rules, menu.rules.map(({ name }) => name), wanted.get("rules"));
  asInBook(wanted);
  fillSelect(players, sizes(), wanted.get("players") ?? 4);
  box.append(make("label", {}, "Opponents ", all));
  drawOpponents();
  form.addEventListener("change", ({ target }) => {
    if (target === rules) asInBook(new URLSearchParams());
    if (box.contains(target) && target !== all) return;
    fillSelect(players, sizes(), Math.min(players.value, sizes().at(-1)));
    drawOpponents();
  });
  return { rules: chosen, opponents: () => (all.value === DIFFERENT ? each() : [all.value].filter(Boolean)), drawOpponents };
}
