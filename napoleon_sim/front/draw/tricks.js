// The tricks of a deal so far, as a small table.

import { cardName, cardText, isRed } from "../state/words.js";
import { classes, make } from "./dom.js";

/**
 * `events` are the deal's, and `people` are `[who, name]` pairs in the order of the columns.
 * @param {DealEvent[]} events
 * @param {[Person, string][]} people
 */
export function drawTricks(events, people) {
  const plays = events.filter((event) => event.card);
  if (!plays.length) return [];
  /**
   * @param {DealEvent[]} trick
   * @param {Person} who
   */
  const cell = (trick, who) => {
    const play = trick.find((each) => each.who === who);
    if (!play?.card) return make("td");
    const [led, won] = [play === trick[0], trick.at(-1)?.taken_by === who];
    const look = classes(isRed(play.card) && "red", led && "led", won && "won");
    const said = `${cardName(play.card)}${led ? ", led" : ""}${won ? ", won" : ""}`;
    return make(
      "td",
      { "aria-label": said },
      make("span", { class: look }, cardText(play.card).replace("Joker", "JK")),
    );
  };
  const tricks = Array.from({ length: Math.ceil(plays.length / people.length) }, (_, at) =>
    plays.slice(at * people.length, (at + 1) * people.length),
  );
  return [
    make(
      "table",
      { class: "tricks", "aria-label": "Tricks so far" },
      make("caption", {}, "Leads are underlined, and winners ringed."),
      make(
        "thead",
        {},
        make(
          "tr",
          {},
          people.map(([, name]) => make("th", { scope: "col" }, name)),
        ),
      ),
      make(
        "tbody",
        {},
        tricks.map((trick) =>
          make(
            "tr",
            {},
            people.map(([who]) => cell(trick, who)),
          ),
        ),
      ),
    ),
  ];
}
