// Calls the server, asking for its key when it wants one. Every call that the page makes is safe to
// repeat, since a step carries a request id, so one that gets no answer is sent again.

import { $ } from "./dom.js";

const RETRY_AFTER_MS = [200, 1000];
const PATIENCE_MS = 30_000;
const PROXY_FAILURES = [502, 504];

export const base = new URL(".", location.href).href.replace(/\/$/, "");
let key = "";
let asking = null;

export const hasKey = () => key !== "";
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The server answered, and said no. It spent nothing.
export class Refused extends Error {
  constructor(status, detail) {
    super(detail ?? `The server answered ${status}.`);
    this.status = status;
  }
}

// Nothing came back, so the request may or may not have been carried out.
export class Unanswered extends Error {
  constructor() {
    super("The server cannot be reached. Your code is kept, and the page keeps trying.");
  }
}

function askForKey() {
  // Calls that are refused together share one question.
  asking ??= new Promise((resolve) => {
    if (key) $("key-hint").textContent = "That key was refused. Try again.";
    $("docs").hidden = true; // A link cannot carry the key.
    $("key-dialog").showModal();
    $("key-dialog").onclose = () => {
      key = $("key").value.trim() || key;
      $("key").value = "";
      asking = null;
      resolve();
    };
  });
  return asking;
}

async function exchange(route, body) {
  // A header holds bytes, so the key goes as its UTF-8.
  const token = String.fromCharCode(...new TextEncoder().encode(key));
  const response = await fetch(`${base}/${route}`, {
    method: body ? "POST" : "GET",
    headers: key ? { Authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.ok) return response.json();
  if (PROXY_FAILURES.includes(response.status)) throw new Unanswered();
  throw new Refused(response.status, (await response.json().catch(() => ({}))).detail);
}

export async function call(route, body) {
  const delays = [...RETRY_AFTER_MS];
  for (;;) {
    const keyTried = key;
    try {
      return await exchange(route, body);
    } catch (error) {
      if (error.status === 401) {
        if (key === keyTried) await askForKey();
      } else if (error instanceof Refused) {
        throw error;
      } else if (error.name !== "TimeoutError") {
        // A slow suite and a dead connection look alike, so a time-out is repeated without limit.
        if (!delays.length) throw new Unanswered();
        await sleep(delays.shift());
      }
    }
  }
}
