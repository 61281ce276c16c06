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
    showBoth();
  });
}

// Scrolls a frame, and nothing around it, until an element is in its middle.
function centre(frame, element) {
  if (!frame || !element) return;
  const [outer, inner] = [frame, element].map((each) => each.getBoundingClientRect());
  frame.scrollBy(
    inner.x + inner.width / 2 - outer.x - outer.width / 2,
    inner.y + inner.height / 2 - outer.y - outer.height / 2,
  );
}

function showStep() {
  const find = (selector) => document.querySelector(selector);
  centre(find(".zoomed"), find(".zoomed circle.supposed") ?? find(".zoomed :is(rect.target, rect.clash)"));
  centre(find("#notable"), find("#notable [aria-current]"));
}
showStep();

// On a small screen, the grid and the step's words fit only if the heading gives way.
function showBoth() {
  const parts = document.querySelectorAll(".window, .stepper, #step [data-say]");
  const places = [...parts].map((part) => part.getBoundingClientRect());
  const isCutOff = places.some(({ top, bottom }) => top < -1 || bottom >= innerHeight);
  if (isCutOff) document.getElementById("walk").scrollIntoView();
}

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
