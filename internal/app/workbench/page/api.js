// Requests to the server. Paths are relative, so each carries the token that the page's own address has.

/** The server's refusal, in words for the user. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} options */
async function request(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw isAbort(error) ? error : new Error("the workbench does not answer");
  });
  if (!response.ok) throw new Refusal((await response.text()).trim(), response.status);
  return response;
}

/** @template T @param {string} path @param {AbortSignal} [signal] @returns {Promise<T>} */
export async function get(path, signal) {
  return (await request(path, { signal })).json();
}

/** @template T @param {string} path @param {object} [body] @returns {Promise<T>} */
export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @param {string} path @param {AbortSignal} [signal] */
export async function getBlob(path, signal) {
  return (await request(path, { signal })).blob();
}

/** @param {string} path @param {object} parameters */
export function withQuery(path, parameters) {
  return `${path}?${new URLSearchParams(Object.entries(parameters))}`;
}

/** @param {unknown} error */
export function isAbort(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Returns a function that runs one task at a time. Of those that arrive meanwhile, only the last is run.
 * @returns {(task: () => Promise<void>) => Promise<void>}
 */
export function latestOnly() {
  /** @type {(() => Promise<void>) | null} */
  let waiting = null;
  let isRunning = false;
  return async (task) => {
    waiting = task;
    if (isRunning) return;
    isRunning = true;
    try {
      while (waiting) {
        const next = waiting;
        waiting = null;
        await next();
      }
    } finally {
      isRunning = false;
    }
  };
}
