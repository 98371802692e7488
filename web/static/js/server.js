// Calls to the server. A failure becomes an Error with a message for the user.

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
  throw new Error(answer?.error?.message ?? `The server answered with the status ${response.status}.`);
}

async function answerOf(response) {
  const answer = await response.json();
  if (answer.problem) throw new Error(answer.problem);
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

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
