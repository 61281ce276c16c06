// Moves through a solution. Each press waits for those before it, so none is lost.

import { fetchPage, update } from "./page.js";

let queue = Promise.resolve();

// The link is looked at only when its turn comes, since each step changes where Next leads.
function follow(link) {
  const chosen = link.id ? null : link.href;
  queue = queue.then(async () => {
    const address = chosen ?? link.href;
    const fresh = await fetchPage(address).catch(() => null);
    if (!fresh || !update("walk", fresh)) return location.assign(address);
    history.replaceState(null, "", address);
    showStep();
  });
}

function showStep() {
  const window = document.querySelector(".zoomed");
  const cell = window?.querySelector("circle.supposed") ?? window?.querySelector("rect.target, rect.clash");
  if (!cell) return;
  const [frame, place] = [window, cell].map((element) => element.getBoundingClientRect());
  window.scrollBy(
    place.x + place.width / 2 - frame.x - frame.width / 2,
    place.y + place.height / 2 - frame.y - frame.height / 2,
  );
}
showStep();

addEventListener("click", (event) => {
  const link = event.target.closest("a[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});

addEventListener("keydown", (event) => {
  if (event.target.matches("input, select, textarea, .zoomed") || event.altKey || event.metaKey) return;
  const link = document.getElementById({ ArrowLeft: "previous", ArrowRight: "next" }[event.key]);
  if (link?.matches("[data-step]")) follow(link);
});
