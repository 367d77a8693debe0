// Fetches the page again and again, and changes only what differs. So the scroll position, the focus and typed text
// stay as they are. Everything else works without this script.
'use strict';

const main = document.getElementById('main');
const toggle = document.getElementById('live');
const offline = document.getElementById('offline');
let isFrozen = false;

// A node with a data-key keeps its identity when it moves. Others are matched in their order.
function keyOf(node) {
  return node.nodeName + ' ' + (node.dataset?.key ?? '');
}

function update(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  const unused = [...node.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const at = unused.findIndex((old) => keyOf(old) === keyOf(child));
    if (at < 0) return child;
    const [old] = unused.splice(at, 1);
    update(old, child);
    return old;
  });
  unused.forEach((old) => old.remove());
  arrange(node, children);
}

// A node loses the focus when it is moved, so the others move around the one that has it.
function arrange(parent, children) {
  const focused = children.find((child) => child.contains(document.activeElement));
  let place = parent.firstChild;
  for (const child of children) {
    if (child === place || child === focused) place = child.nextSibling;
    else parent.insertBefore(child, place);
  }
}

function isWanted() {
  return !isFrozen && !document.hidden && getSelection().isCollapsed;
}

async function refresh() {
  try {
    // The URL of the document may hold a password, which fetch refuses.
    const url = location.origin + location.pathname + location.search;
    const response = await fetch(url, { signal: AbortSignal.timeout(10000) });
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    const fresh = page.querySelector('main[data-refresh]');
    offline.hidden = fresh !== null;
    if (fresh && isWanted()) {
      update(main, fresh);
      document.title = page.title;
    }
  } catch {
    offline.hidden = false;
  }
}

async function run() {
  toggle.hidden = false;
  while (main.dataset.refresh > 0) {
    await new Promise((resolve) => setTimeout(resolve, main.dataset.refresh));
    if (isWanted()) await refresh();
  }
  toggle.hidden = true;
}

toggle.addEventListener('click', () => {
  isFrozen = toggle.classList.toggle('frozen');
  toggle.textContent = isFrozen ? 'Frozen' : 'Live';
});
run();
