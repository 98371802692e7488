// Calls to the server. A failure becomes an Error with a message for the user, and a `status` if the server answered.

const { root, csrf } = document.documentElement.dataset;

export const url = (path, parameters = {}) => {
  const query = new URLSearchParams(parameters).toString();
  return root + path + (query && `?${query}`);
};

async function call(address, options = {}) {
  let response;
  try {
    response = await fetch(address, { ...options, headers: { "X-Ontograft-Page": "1", "X-CSRFToken": csrf ?? "" } });
  } catch {
    throw new Error("The server does not answer.");
  }
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  throw failure(answer?.error?.message ?? `The server answered with the status ${response.status}.`, response);
}

const failure = (message, { status }) => Object.assign(new Error(message), { status });

// Whether the server has said no, so that asking again would not help.
export const isFinal = (error) => error.status < 500;

async function answerOf(response) {
  const answer = await response.json();
  if (answer.problem) throw failure(answer.problem, response);
  return answer;
}

export const getHtml = async (address) => (await call(address)).text();
export const getJson = async (address) => answerOf(await call(address));

// With `keepalive`, a decision still arrives when the curator leaves the page at once.
export async function post(address, fields = {}, keepalive = false) {
  return answerOf(await call(address, { method: "POST", body: new URLSearchParams(fields), keepalive }));
}

// Only for what the server has rendered, and so has escaped.
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  showLocalTimes(template.content);
  return template.content;
}

export function showLocalTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

export const RETRY_MILLISECONDS = 2000;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
