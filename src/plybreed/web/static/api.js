// Talking to the server. Its refusals reach the page's notice by being thrown.
import { sleep } from "./shared.js";

const PATIENCE = 2500; // milliseconds, before the page says that it is waiting
const RETRY = 700; // milliseconds
const TRIES_AFTER_A_FAULT = 3; // a server that is closing fails the requests under way
const BUSY = 429;
const WORKING = "Working. The first use of a game compiles it, which can take half a minute.";
const SILENT = "The server does not answer. Is plybreed serve still running?";
const HEADERS = { "Content-Type": "application/json", "X-Quiet-Refusals": "true" };

const [problem, waiting] = ["#problem", "#waiting"].map((it) => document.querySelector(it));
const overdue = new Map(); // what each slow request is waiting for

export class Refusal extends Error {}
class Outdated extends Error {}

/** With `repeats` it is sent until the server answers, so a restart loses nothing. */
async function request(route, options, repeats) {
  const ticket = Symbol();
  const timer = setTimeout(() => overdue.has(ticket) || showWaiting(ticket, WORKING), PATIENCE);
  try {
    for (let faults = 0; ; await sleep(RETRY)) {
      const { status, answer } = await exchange(route, options);
      if (status === 200 && !answer.refused) return answer;
      const passing =
        !status || status === BUSY || (!answer.error && ++faults < TRIES_AFTER_A_FAULT);
      const reason = answer.error ?? (status ? `The server failed (${status}).` : SILENT);
      if (!repeats || !passing) throw new Refusal(reason);
      showWaiting(ticket, `${reason} The page will go on by itself.`);
    }
  } finally {
    clearTimeout(timer);
    showWaiting(ticket, null);
  }
}

async function exchange(route, options) {
  const response = await fetch(`api/${route}`, { headers: HEADERS, ...options }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  return { status: response?.ok && !answer ? 0 : response?.status, answer: answer ?? {} };
}

function showWaiting(ticket, text) {
  if (text) overdue.set(ticket, text);
  else overdue.delete(ticket);
  waiting.textContent = [...overdue.values()].at(-1) ?? "";
  waiting.hidden = !overdue.size;
}

export function get(route, query = {}) {
  return request(`${route}?${new URLSearchParams(query)}`, {}, true);
}

/** For a request that does no harm if it arrives twice. */
export function post(route, body = {}) {
  return request(route, { method: "POST", body: JSON.stringify(body) }, true);
}

/** For one that starts or ends something. */
export function command(route, body = {}) {
  return request(route, { method: "POST", body: JSON.stringify(body) }, false);
}

/** Each call of the result starts a task, and gives it a guard that ends it once a later one starts. */
export function latestOnly() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return async (promise) => {
      await Promise.allSettled([promise]);
      if (own !== latest) throw new Outdated();
      return promise;
    };
  };
}

/** For `catch`: a refusal's reason is shown by `show`, in place of the page's notice. */
export function explaining(show) {
  return (error) => {
    if (!(error instanceof Refusal)) throw error;
    return show(error.message);
  };
}

export function showProblem(event) {
  if (event.reason instanceof Refusal) {
    problem.firstChild.textContent = event.reason.message;
    problem.hidden = false;
  }
  if (event.reason instanceof Refusal || event.reason instanceof Outdated) event.preventDefault();
}

for (const kind of ["click", "change", "submit"]) {
  addEventListener(
    kind,
    (event) => {
      problem.hidden ||= event.target !== problem.firstChild;
    },
    true,
  );
}
