// What the server makes of each line of an evening. A line is asked about once for each set of rules.

import { ask } from "./api.js";
import { table } from "./table.js";

/** @typedef {{ deal?: ReadDeal, cause?: string }} Reading A blank line or a comment has neither. */

/** @type {Map<string, Reading>} */
const known = new Map();

/** @param {string} line */
const keyOf = (line) => `${table.ruleQuery}\n${line}`;
/** @param {string} line */
export const readingOf = (line) => known.get(keyOf(line));

/**
 * Have any new lines read, and give the faults that belong to none of them.
 * @param {string[]} lines
 * @param {AbortSignal} [signal]
 * @returns {Promise<string[]>}
 */
export async function read(lines, signal) {
  const fresh = [...new Set(lines)].filter((line) => line.trim() && !readingOf(line));
  if (!fresh.length) return [];
  const keys = fresh.map(keyOf);
  /** @type {{ deals: ReadDeal[], bad_lines: BadLine[], other_errors: string[] }} */
  const found = await ask(`reading?${table.ruleQuery}`, { method: "POST", body: new Blob([fresh.join("\n")]), signal });
  if (!found.other_errors.length) for (const key of keys) known.set(key, {});
  for (const deal of found.deals) known.set(keys[deal.line - 1], { deal });
  for (const { line, cause } of found.bad_lines) known.set(keys[line - 1], { cause });
  return found.other_errors;
}

/**
 * List the lines that are deals or are refused, numbered as in the account, where a title has no number.
 * @param {string[]} lines
 */
export function rowsOf(lines) {
  let number = 0;
  return lines.flatMap((line, at) => {
    const { deal, cause } = readingOf(line) ?? {};
    if (!deal && !cause) return [];
    if (number || /[|\t{[]/.test(line)) number++;
    return [{ at, line, number, deal, cause }];
  });
}
