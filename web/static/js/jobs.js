// Uploads, and the progress of the jobs that a page shows.

import { report } from "./notices.js";
import { getHtml, parse, pause, url } from "./server.js";

const LOOK_MILLISECONDS = 500;

export async function follow(job) {
  while (job.dataset.stage === "running") {
    await pause(LOOK_MILLISECONDS);
    const fresh = await getHtml(url(`/jobs/${job.dataset.job}`)).then((html) => parse(html).firstElementChild, report);
    if (!fresh) continue;
    if (fresh.dataset.stage === "running") {
      // Only these, or a click on "Cancel" could land between two buttons.
      for (const part of [".step", "progress"]) job.querySelector(part).replaceWith(fresh.querySelector(part));
    } else if ([...document.querySelectorAll("[type=file]")].some((input) => input.files.length)) {
      job.replaceWith((job = fresh)); // loading the page again would forget the chosen files
    } else {
      return location.reload();
    }
  }
  const address = new URL(location);
  if (address.searchParams.get("download") === job.dataset.job) {
    address.searchParams.delete("download");
    history.replaceState(null, "", address);
    job.querySelector(".download")?.click();
  }
}

export function setUpUpload(form) {
  form.addEventListener("submit", (event) => {
    const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
    const [size, most] = [files.reduce((sum, file) => sum + file.size, 0), Number(form.dataset.upload)];
    if (size <= most) return (event.submitter.ariaBusy = "true");
    event.preventDefault();
    report(new Error(`That is ${Math.ceil(size / 1e6)} MB, and the limit for one upload is ${most / 1e6} MB.`));
  });
}
