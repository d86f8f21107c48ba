// The server's routes. A refusal becomes an error that holds the server's own words.

const MILLISECONDS_BETWEEN_LOOKS = 600;

/** `onProgress` is told, in words, of any long work that the answer waits for. */
export async function ask(path, { method = "GET", body, signal, onProgress } = {}) {
  const tag = Math.random().toString(36).slice(2);
  const isJson = body && !(body instanceof Blob);
  const headers = { "X-Request-Tag": tag, ...(isJson && { "Content-Type": "application/json" }) };
  const stopWatching = onProgress && watch(tag, signal, onProgress);
  try {
    return await read(await fetch(`api/${path}`, { method, signal, headers, body: isJson ? JSON.stringify(body) : body }));
  } catch (error) {
    if (error.status || error.name === "AbortError") throw error;
    throw new Error("The server isn't answering. Is nap serve still running?");
  } finally {
    stopWatching?.();
  }
}

async function read(response) {
  if (response.ok && response.headers.has("Content-Disposition")) return response.blob();
  if (response.ok) return response.status === 204 ? {} : response.json();
  const refusal = await response.json().catch(() => ({}));
  throw Object.assign(new Error(refusal.error ?? "The server couldn't answer that."), refusal, { status: response.status });
}

function watch(tag, signal, onProgress) {
  const began = Date.now();
  let isWaiting = true;
  const timer = setInterval(async () => {
    const { label, done, total } = await ask(`solving?tag=${tag}`).catch(() => ({}));
    const howFar = total && done ? `${Math.floor((100 * done) / total)}%` : `${Math.round((Date.now() - began) / 1000)} s so far`;
    if (label && isWaiting && !signal?.aborted) onProgress(`${label}: ${howFar}`);
  }, MILLISECONDS_BETWEEN_LOOKS);
  return () => {
    isWaiting = false;
    clearInterval(timer);
  };
}

/** A function that gives each new request a signal, and so calls off the one before. */
export function oneAtATime() {
  let latest;
  return () => {
    latest?.abort();
    return (latest = new AbortController()).signal;
  };
}
