// Keeps a page of unfinished jobs up to date, and looks after every form.

import { fetchPage, update } from "./page.js";

// The mark on a live page may say how many seconds to wait.
function keepLive() {
  const live = document.querySelector("[data-live]");
  if (live) setTimeout(fetchAgain, 1000 * (live.dataset.live || 1));
}
keepLive();

async function fetchAgain() {
  // The desk may be restarting, and is then asked again.
  const fresh = !document.hidden && (await fetchPage(location.href).catch(() => null));
  if (fresh) update("main", fresh);
  keepLive();
}

// A browser may only just bring a field into view, and leave its message off the screen.
document.querySelector("[autofocus]")?.scrollIntoView({ block: "center" });

export function tellOfMistake(id, words) {
  const message = document.getElementById(id);
  Object.assign(message, { textContent: words, hidden: false, role: "alert" });
  message.scrollIntoView({ block: "nearest" });
}

// A request that is too large is refused whole, so its files are turned away before it is sent.
addEventListener(
  "change",
  (event) => {
    const field = event.target;
    if (field.type !== "file") return;
    const size = [...field.files].reduce((sum, file) => sum + file.size, 0);
    if (size <= field.dataset.most) return;
    event.stopPropagation();
    field.value = "";
    tellOfMistake(`${field.id}-mistake`, `That is over ${field.dataset.most >> 20} MB, which is the most that the desk takes at once.`);
  },
  { capture: true },
);

const LONGEST_IN_AN_ADDRESS = 2000;
document.querySelector(".checker")?.addEventListener("submit", ({ target: form }) => {
  form.method = form.elements.puzzle.value.length > LONGEST_IN_AN_ADDRESS ? "post" : "get";
});

// A form that the Back button brings back whole is a new order, and not a second click.
addEventListener("pageshow", (event) => {
  if (event.persisted) document.getElementById("token")?.setAttribute("value", Math.random());
});
