// The server's routes. A refusal becomes an error that holds the server's own words.

const MILLISECONDS_BETWEEN_LOOKS = 600;

/** @typedef {{ method?: string, body?: object, signal?: AbortSignal, onProgress?: (text: string) => void }} How */

/**
 * Give whatever was thrown as an error.
 * @param {unknown} thrown
 * @returns {Failure}
 */
export const failure = (thrown) => (thrown instanceof Error ? thrown : new Error(`${thrown}`));

/**
 * `onProgress` is told, in words, of any long work that the answer waits for.
 * @param {string} path
 * @param {How} [how]
 * @returns {Promise<any>}
 */
export async function ask(path, { method = "GET", body, signal, onProgress } = {}) {
  const tag = Math.random().toString(36).slice(2);
  const isJson = body && !(body instanceof Blob);
  const headers = { "X-Request-Tag": tag, ...(isJson ? { "Content-Type": "application/json" } : {}) };
  const stopWatching = onProgress && watch(tag, signal, onProgress);
  try {
    return await read(
      await fetch(`api/${path}`, { method, signal, headers, body: body instanceof Blob ? body : JSON.stringify(body) }),
    );
  } catch (thrown) {
    const error = failure(thrown);
    if (error.status || error.name === "AbortError") throw error;
    throw new Error("The server isn't answering. Is nap serve still running?");
  } finally {
    stopWatching?.();
  }
}

/** @param {Response} response */
async function read(response) {
  if (response.ok && response.headers.has("Content-Disposition")) return response.blob();
  if (response.ok) return response.status === 204 ? {} : response.json();
  const refusal = await response.json().catch(() => ({}));
  throw Object.assign(new Error(refusal.error ?? "The server couldn't answer that."), refusal, {
    status: response.status,
  });
}

/**
 * @param {string} tag
 * @param {AbortSignal | undefined} signal
 * @param {(text: string) => void} onProgress
 */
function watch(tag, signal, onProgress) {
  const began = Date.now();
  let isWaiting = true;
  const timer = setInterval(async () => {
    const { label, done, total } = await ask(`solving?tag=${tag}`).catch(() => ({}));
    const howFar =
      total && done ? `${Math.floor((100 * done) / total)}%` : `${Math.round((Date.now() - began) / 1000)} s so far`;
    if (label && isWaiting && !signal?.aborted) onProgress(`${label}: ${howFar}`);
  }, MILLISECONDS_BETWEEN_LOOKS);
  return () => {
    isWaiting = false;
    clearInterval(timer);
  };
}

/** A function that gives each new request a signal, and so calls off the one before. */
export function oneAtATime() {
  /** @type {AbortController | undefined} */
  let latest;
  return () => {
    latest?.abort();
    latest = new AbortController();
    return latest.signal;
  };
}
