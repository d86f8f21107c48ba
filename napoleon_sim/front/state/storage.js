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
  keys() {
    try {
      return Object.keys(globalThis[name]);
    } catch {
      return [];
    }
  },
  /**
   * Say whether it was kept. If not, the page works all the same, until it is reloaded.
   * @param {string} key
   * @param {string | null} text
   */
  set(key, text) {
    try {
      if (text === null) globalThis[name].removeItem(key);
      else globalThis[name].setItem(key, text);
      return true;
    } catch {
      return false;
    }
  },
});

export const kept = storeNamed("localStorage");
export const keptForThisTab = storeNamed("sessionStorage");
