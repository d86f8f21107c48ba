// What the browser keeps for the page.

/**
 * One of the browser's stores. It may be full, or so blocked that even to name it throws.
 * @param {"localStorage" | "sessionStorage"} name
 */
const storeNamed = (name) => ({
  /** @param {string} key */
  get(key) {
    try {
      return globalThis[name].getItem(key);
    } catch {
      return null;
    }
  },
  /**
   * @param {string} key
   * @param {string | null} text
   */
  set(key, text) {
    try {
      if (text === null) globalThis[name].removeItem(key);
      else globalThis[name].setItem(key, text);
    } catch {
      // The page works all the same, until it is reloaded.
    }
  },
});

export const kept = storeNamed("localStorage");
export const keptForThisTab = storeNamed("sessionStorage");
