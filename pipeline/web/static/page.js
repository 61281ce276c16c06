// Every page works without scripts. They only fetch a page again and change what differs, so that
// the focus, the caret and all that is scrolled or unfolded stay as they are.

export async function fetchPage(address, options) {
  const answer = await fetch(address, options);
  const text = await answer.text();
  return new DOMParser().parseFromString(text, "text/html");
}

// Changes the element with this id to match the fresh page's, and tells whether that has one.
export function update(id, fresh) {
  const [old, wanted] = [document, fresh].map((page) => page.getElementById(id));
  if (!old || !wanted) return false;
  change(old, wanted);
  const said = document.getElementById("said");
  const words = old.querySelector("[data-say]")?.textContent;
  if (words && said.textContent !== words) said.textContent = words;
  return true;
}

function change(old, wanted) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    return;
  }
  const state = { value: wanted.value, checked: wanted.checked };
  changeAttributes(old, wanted);
  changeChildren(old, wanted);
  if (old.matches("[type=checkbox], [type=radio]")) old.checked = state.checked;
  else if (old.matches("input, select, textarea") && old.value !== state.value) old.value = state.value;
}

function changeAttributes(old, wanted) {
  if (old.matches("details")) wanted.open = old.open || Boolean(wanted.querySelector("[aria-invalid]"));
  wanted.removeAttribute("autofocus");
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// What has no match is removed first, since an element that is moved loses the focus.
function changeChildren(old, wanted) {
  const sortOf = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;
  const spare = Map.groupBy(old.childNodes, sortOf);
  const pairs = [...wanted.childNodes].map((node) => [spare.get(sortOf(node))?.shift(), node]);
  for (const node of [...spare.values()].flat()) node.remove();
  let next = old.firstChild;
  for (const [match, node] of pairs) {
    if (match?.nodeType === Node.ELEMENT_NODE) {
      while (next && next !== match && next.nodeType !== Node.ELEMENT_NODE) next = next.nextSibling;
    }
    if (match) change(match, node);
    else node.querySelectorAll?.("[autofocus]").forEach((field) => (field.autofocus = false));
    if (match === next) next = next.nextSibling;
    else old.insertBefore(match ?? node, next);
  }
}
