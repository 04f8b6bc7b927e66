// Small enhancements and live updates for every page. Every page also works without them.
// Text for players comes from the templates, where it is translated.

const MIN_POLL_MS = 2000;
const MAX_POLL_MS = 15000;
const HIDDEN_POLL_MS = 60000;
const POLL_BACKOFF = 1.15;
const WATCHING_MS = 45000;
const FETCH_TIMEOUT_MS = 10000;
/** A form whose answer is a download, or never comes, can be sent again after this. */
const RESEND_MS = 15000;
const FIELDS = "input:not([type=hidden]), textarea, select";
const STATEFUL = `${FIELDS}, a[href], button, details, summary`;

const main = document.querySelector("main");
const announcer = document.createElement("div");

function announce(text) {
  // A new node, so that the same words are spoken again.
  announcer.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
}

// Enhancements

function setUpZoneButton(button, zone) {
  const select = button.form.querySelector("select[name=zone]");
  if (select.value === zone || ![...select.options].some((option) => option.value === zone)) return;
  button.querySelector("[data-zone-name]").textContent = zone.replaceAll("_", " ");
  button.hidden = false;
  button.onclick = (event) => {
    event.preventDefault();
    select.value = zone;
    select.focus();
    button.hidden = true;
  };
}

function setUpCopyButton(button) {
  const label = button.textContent;
  button.hidden = false;
  button.onclick = async (event) => {
    event.preventDefault();
    const isCopied = await navigator.clipboard.writeText(button.dataset.copy).then(() => true, () => false);
    button.textContent = isCopied ? button.dataset.copied : button.dataset.copyFailed;
    announce(button.textContent);
    setTimeout(() => (button.textContent = label), 2000);
  };
}

function enhancePage() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
  for (const input of main.querySelectorAll("input[data-browser-zone]")) input.value = zone;
  for (const button of main.querySelectorAll("button[data-offer-zone]")) setUpZoneButton(button, zone);
  // The clipboard is not available over plain HTTP.
  if (navigator.clipboard) main.querySelectorAll("button[data-copy]").forEach(setUpCopyButton);
}

// Sending forms

function isEdited(field) {
  // The site has put back what it could not save.
  if ("unsaved" in field.dataset && field.value) return true;
  if (field.matches("[type=radio], [type=checkbox]")) return field.checked !== field.defaultChecked;
  if (!field.matches("select")) return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
}

/** The hidden field that tells the site which text an edit began from. */
const originalOf = (field) => field.form?.querySelector(`[data-original-of="${field.name}"]`);

function setDraft(field, value, original) {
  field[field.type === "checkbox" ? "checked" : "value"] = value;
  if (original !== undefined && originalOf(field)) originalOf(field).value = original;
}

/** What was typed into the page's other forms is put back when the page returns. */
function keepDrafts(sentForm) {
  const area = main.querySelector("[data-drafts]");
  if (!area) return;
  const unsent = [...area.querySelectorAll(`:is(${FIELDS})[id]`)].filter((field) => field.form !== sentForm && isEdited(field));
  const drafts = unsent.map((field) => [field.id, field.type === "checkbox" ? field.checked : field.value, originalOf(field)?.value]);
  sessionStorage.setItem(area.dataset.drafts, JSON.stringify(drafts));
}

function restoreDrafts() {
  const key = main.querySelector("[data-drafts]")?.dataset.drafts;
  if (!key) return;
  for (const [id, ...draft] of JSON.parse(sessionStorage.getItem(key)) ?? []) {
    const field = document.getElementById(id);
    if (field) setDraft(field, ...draft);
  }
  sessionStorage.removeItem(key);
}

const formBeingSent = () => document.querySelector("form[aria-busy]");

function onSubmit(event) {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), RESEND_MS);
  keepDrafts(form);
}

function onPageShow(event) {
  // A form that is sent again after going back is meant to act again.
  if (event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    for (const id of document.getElementsByName("form_id")) id.value = crypto.getRandomValues(new Uint32Array(2)).join("");
  }
  // Going back may restore the page just as it was left.
  while (formBeingSent()) formBeingSent().ariaBusy = null;
  restoreDrafts();
}

// Replacing the page with a newer version

/** A key that identifies a control in any version of the page. Counts in a label may change, so they are left out. */
function controlKey(control) {
  if (control.id) return control.id;
  const label = control.matches("details") ? control.querySelector("summary") : control;
  const detail = control.matches(FIELDS)
    ? control.matches("[type=radio], [type=checkbox]") && control.value
    : control.dataset.action ?? control.getAttribute("href") ?? label.textContent.replace(/[\d\s]/g, "");
  return [control.tagName, control.form?.getAttribute("action"), control.name, detail].join(" ");
}

function controlsOf(root) {
  const controls = new Map();
  for (const control of root.querySelectorAll(STATEFUL)) {
    let key = controlKey(control);
    while (controls.has(key)) key += "+";
    controls.set(key, control);
  }
  return controls;
}

function copyAttributes(from, to) {
  for (const name of to.getAttributeNames()) if (!from.hasAttribute(name)) to.removeAttribute(name);
  for (const { name, value } of from.attributes) to.setAttribute(name, value);
}

function pathTo(node, root) {
  return node === root ? [root] : [...pathTo(node.parentNode, root), node];
}

/** Replaces everything around a field but never detaches it, which would close a phone's keyboard during typing. */
function swapAround(field, newField, newMain) {
  const [kept, incoming] = [pathTo(field, main), pathTo(newField, newMain)];
  if (kept.map((node) => node.tagName).join() !== incoming.map((node) => node.tagName).join()) return false;
  for (let depth = 1; depth < kept.length; depth++) {
    const [node, siblings] = [kept[depth], [...incoming[depth - 1].childNodes]];
    const place = siblings.indexOf(incoming[depth]);
    for (const stale of [...node.parentNode.childNodes]) if (stale !== node) stale.remove();
    node.before(...siblings.slice(0, place));
    node.after(...siblings.slice(place + 1));
    if (node !== field && !node.matches("details")) copyAttributes(incoming[depth], node);
  }
  return true;
}

/** A field that was not edited shows what the new page says. */
function copyState(from, to, original) {
  if (from.matches("details")) to.open = from.open;
  else if (!from.matches(FIELDS) || !isEdited(from)) return;
  else if (from.matches("[type=radio], [type=checkbox]")) to.checked = from.checked;
  else if (from !== to) setDraft(to, from.value, original);
  else if (original !== undefined) originalOf(to).value = original;
}

function swapIn(page) {
  const newMain = page.querySelector("main");
  const before = controlsOf(main);
  const [focusKey, focused] = [...before].find(([, control]) => control === document.activeElement) ?? [];
  const newField = focused?.matches(FIELDS) && controlsOf(newMain).get(focusKey);
  const [scrolled, fieldBox] = [scrollY, focused?.getBoundingClientRect()];
  const originals = new Map([...before].map(([key, control]) => [key, originalOf(control)?.value]));

  const isFieldKept = newField && (isEdited(focused) || focused.isEqualNode(newField)) && swapAround(focused, newField, newMain);
  if (!isFieldKept) main.replaceChildren(...newMain.childNodes);
  copyAttributes(newMain, main);
  document.title = page.title;
  document.dispatchEvent(new Event("page-swapped"));

  const after = controlsOf(main);
  for (const [key, control] of before) {
    if (after.has(key)) copyState(control, after.get(key), originals.get(key));
  }
  enhancePage();
  if (focused && !isFieldKept) {
    main.tabIndex = -1;
    (after.get(focusKey) ?? main).focus({ preventScroll: true });
  }
  const isTypingInView = isFieldKept && fieldBox.bottom > 0 && fieldBox.top < innerHeight;
  if (isTypingInView) scrollBy(0, focused.getBoundingClientRect().top - fieldBox.top);
  else scrollTo(scrollX, scrolled);
  announce(headlineOf(main));
}

// Polling for changes

const headlineOf = (root) => root.querySelector("h1")?.textContent;
const turnOf = (root) => `${root.querySelector("[data-turn]")?.dataset.turn} ${headlineOf(root)}`;
const assetsOf = (page) =>
  [...page.querySelectorAll("script[src], link[rel=stylesheet]")].map((asset) => asset.src ?? asset.href);

let delay = MIN_POLL_MS;
let timer;
let isPolling = false;
/** A version that was fetched while a dialog was open, and can wait until it closes. */
let postponed;

async function get(address) {
  const response = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${response.status} from the site`);
  return response;
}

async function refreshIfChanged({ live, version, reload }) {
  const newest = String((await (await get(live)).json()).version);
  if (newest === version || (newest === postponed && document.querySelector("dialog[open]"))) return;
  const response = await get(reload ?? location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const dialog = document.querySelector("dialog[open]");
  const loaded = assetsOf(document);
  delay = MIN_POLL_MS;
  // Its answer is about to replace the page, and a new copy of the form could be sent again.
  if (formBeingSent()) return;
  if (dialog && turnOf(page) === turnOf(main)) {
    postponed = newest;
  } else if (assetsOf(page).some((asset) => !loaded.includes(asset))) {
    // A lobby has become a board, or the site has been upgraded.
    location.replace(response.url);
  } else {
    dialog?.close();
    swapIn(page);
  }
}

async function poll() {
  clearTimeout(timer);
  const watched = document.querySelector("[data-live]");
  if (!watched || isPolling) return;
  isPolling = true;
  delay = Math.min(delay * POLL_BACKOFF, MAX_POLL_MS);
  // When the site can't be reached, the page stays as it is until it can.
  await refreshIfChanged(watched.dataset).catch(() => (delay = MAX_POLL_MS));
  isPolling = false;
  // A tab in the background still looks now and then, so that its title can say whose turn it is.
  timer = setTimeout(poll, document.hidden ? HIDDEN_POLL_MS : delay);
}

function restartPolling() {
  delay = MIN_POLL_MS;
  poll();
}

/** While a player has their board in view, its turn email waits a few minutes. */
function reportWatching() {
  const form = document.querySelector("form[data-watching]");
  if (form && !document.hidden) navigator.sendBeacon(form.action, new FormData(form));
}

announcer.className = "visually-hidden";
announcer.setAttribute("aria-live", "polite");
document.body.append(announcer);
enhancePage();
document.addEventListener("submit", onSubmit);
addEventListener("pageshow", onPageShow);

timer = setTimeout(poll, delay);
document.addEventListener("visibilitychange", restartPolling);
reportWatching();
setInterval(reportWatching, WATCHING_MS);
document.addEventListener("visibilitychange", reportWatching);
addEventListener("online", restartPolling);
// A dialog's `close` doesn't bubble.
document.addEventListener("close", () => postponed && restartPolling(), { capture: true });
