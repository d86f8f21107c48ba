// The server's routes. A refusal becomes an error that holds the server's own words.

export async function ask(path, { method = "GET", body, signal } = {}) {
  let response;
  try {
    const json = body instanceof Blob ? { body } : body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
    response = await fetch(`api/${path}`, { method, signal, ...json });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server isn't answering. Is nap serve still running?");
  }
  if (response.ok && response.headers.has("Content-Disposition")) return response.blob();
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) {
    const error = new Error(answer.error ?? "The server couldn't answer that.");
    throw Object.assign(error, { status: response.status });
  }
  return answer;
}

/** Wait for an answer, and meanwhile show in `status` any solve or compiling that it waits for. */
export async function withProgress(answer, status) {
  let isWaiting = true;
  const watch = setInterval(async () => {
    const { label, done, total } = await ask("solving").catch(() => ({}));
    if (label && isWaiting) status.textContent = total ? `${label}: ${Math.floor((100 * done) / total)}%` : `${label}…`;
  }, 700);
  try {
    return await answer;
  } finally {
    isWaiting = false;
    clearInterval(watch);
  }
}
