// Talking to the server. Its refusals reach the page's notice by being thrown.

const PATIENCE = 2500; // milliseconds, before the page says that it is waiting
const problem = document.querySelector("#problem");
let overdue = 0;

export class Refusal extends Error {}
class Outdated extends Error {}

async function request(route, options) {
  let late = 0;
  const timer = setTimeout(() => countOverdue((late = 1)), PATIENCE);
  try {
    const response = await fetch(`api/${route}`, options).catch(() => {
      throw new Refusal("The server does not answer. Is plybreed serve still running?");
    });
    const answer = await response.json().catch(() => ({}));
    if (!response.ok) throw new Refusal(answer.error ?? `The server failed (${response.status}).`);
    return answer;
  } finally {
    clearTimeout(timer);
    countOverdue(-late);
  }
}

function countOverdue(change) {
  overdue += change;
  document.querySelector("#waiting").hidden = overdue === 0;
}

export function get(route, query = {}) {
  return request(`${route}?${new URLSearchParams(query)}`);
}

export function post(route, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(route, { method: "POST", headers, body: JSON.stringify(body) });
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
