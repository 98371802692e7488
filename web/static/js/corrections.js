// A translator's corrections: each joins the memory, and takes its sentence's place in the whole translation.

import { report } from "./notices.js";
import { post, url } from "./server.js";

export function setUpCorrection(form) {
  const status = form.querySelector("[role=status]");
  form.addEventListener("input", () => (status.textContent = ""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      show(form, (await post(url("/api/v1/translate/corrections"), new FormData(form))).translation);
      status.textContent = "Saved.";
    } catch (error) {
      report(error);
    }
  });
}

function show(corrected, text) {
  const whole = document.getElementById("translation");
  let end = 0;
  for (const form of document.querySelectorAll("[data-correction]")) {
    const shown = form.translation.defaultValue;
    const start = whole.value.indexOf(shown, end);
    end = start + shown.length;
    if (form === corrected) {
      whole.value = whole.value.slice(0, start) + text + whole.value.slice(end);
      form.translation.defaultValue = text;
      return;
    }
  }
}
