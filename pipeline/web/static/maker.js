// Keeps the preview of a book or a feed in step with its form, and keeps the form in the address.

import { tellOfMistake } from "./desk.js";
import { fetchPage, update } from "./page.js";

const PAUSE = 250;
const LONGEST_ADDRESS = 6000;

const form = document.getElementById("maker");
let edits = 0; // An answer is shown only if nothing has been typed since it was asked for.
let queue = Promise.resolve();
let pause;
let isWaiting = false;
let isLeaving = false;

// Gives the form as a query. A field is left out only if it is empty in every row.
function typed() {
  const data = new FormData(form);
  const isKept = (name) => name !== "token" && data.getAll(name).some((text) => typeof text === "string" && text);
  return new URLSearchParams([...data].filter(([name]) => name === "title" || isKept(name))).toString();
}

// Back and Reload then give the very form that was left. A long one is kept beside the address.
function remember() {
  const query = typed();
  const path = form.getAttribute("action");
  history.replaceState({ query }, "", query.length < LONGEST_ADDRESS ? `${path}?${query}` : path);
}

async function send(body) {
  form.ariaBusy = "true";
  const fresh = await fetchPage(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const pictures = [...(fresh?.querySelectorAll("img.sheet") ?? [])];
  await Promise.allSettled(pictures.map((picture) => Object.assign(new Image(), { src: picture.src }).decode()));
  form.ariaBusy = null;
  return fresh;
}

// `button` is the one that was pressed, if any. It is read when its turn comes.
function refresh(button) {
  clearTimeout(pause);
  queue = queue.then(async () => {
    for (let asked; asked !== edits && !isLeaving; ) {
      asked = edits;
      const body = new FormData(form);
      body.set("do", button?.value ?? "preview");
      const fresh = await send(body);
      if (asked === edits && !isLeaving) show(fresh);
    }
  });
  return queue;
}

function show(fresh) {
  if (fresh?.getElementById("maker")) update("main", fresh);
  else tellOfMistake("form", "The desk did not give a preview. What you typed is kept, so try again.");
  remember();
}

async function press(button) {
  await refresh(button);
  if (button.value === "add") [...form.querySelectorAll(".in-sections .line")].at(-1).firstElementChild.focus();
  else if (button.matches("[data-shows-preview]")) goTo(form.querySelector("[aria-invalid]") ?? form.querySelector(".preview"));
}

// The row goes at once, since the numbers of the others change when the desk has answered.
function removeRow(button) {
  button.closest(".row").remove();
  form.querySelector("#adding button").focus({ preventScroll: true });
  edits += 1;
  refresh();
}

// What is built is what the form shows once every upload and press so far has taken effect.
async function leave(button) {
  clearTimeout(pause);
  await queue;
  isLeaving = true;
  remember();
  form.requestSubmit(button);
  isLeaving = button.value !== "download";
  isWaiting = false;
}

function goTo(element) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.matches(".preview") ? "nearest" : "center" });
}

if (form) {
  form.addEventListener("input", ({ target }) => {
    edits += 1;
    clearTimeout(pause);
    if (target.type !== "file") pause = setTimeout(refresh, PAUSE);
  });

  // A spec takes the place of the whole form, so its page is loaded afresh.
  form.addEventListener("change", ({ target }) => {
    if (target.id === "spec") form.requestSubmit(form.querySelector("button.unseen"));
    else if (target.type === "file") refresh().then(() => target.ariaInvalid && goTo(target));
  });

  form.addEventListener("submit", (event) => {
    const button = event.submitter;
    if (isLeaving) return;
    event.preventDefault();
    if (["build", "download"].includes(button.value) || form.querySelector("#spec").value) {
      // A form cannot be sent again from within its own event.
      if (!isWaiting) setTimeout(leave, 0, button);
      isWaiting = true;
    } else if (button.matches(".remove")) removeRow(button);
    else press(button);
  });

  form.addEventListener("click", (event) => {
    // The second click of a double one would land on the row that has moved up.
    if (event.detail > 1 && event.target.closest(".remove")) return event.preventDefault();
    if (!event.target.matches("[data-goes-to-field]")) return;
    event.preventDefault();
    goTo(document.getElementById(event.target.hash.slice(1)));
  });

  addEventListener("pageshow", () => (isLeaving = false));

  const kept = !location.search && history.state?.query;
  if (kept) send(new URLSearchParams(`${kept}&do=preview`)).then(show);
  else remember();
}
