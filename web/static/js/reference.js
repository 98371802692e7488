// Sends a call from the API's documentation, and shows the answer beside it.

import { report } from "./notices.js";
import { url } from "./server.js";

async function send(form) {
  const given = new Map([...new FormData(form)].filter(([, value]) => value));
  const path = form.dataset.path.replace(/{(\w+)}/, (_, name) => {
    const value = given.get(name);
    given.delete(name);
    return encodeURIComponent(value);
  });
  const response = await fetch(url(path, given));
  const answer = form.querySelector(".answer");
  answer.firstChild.textContent = JSON.stringify(await response.json(), null, 2);
  answer.hidden = false;
  form.querySelector("output").value = `${response.status} from ${url(path, given)}`;
}

for (const form of document.querySelectorAll("[data-path]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form).catch(report);
  });
}
