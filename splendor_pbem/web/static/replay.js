// Stepping through a replay without leaving the page. It also works without this, by links and a form.

const { search: versionQuery } = new URL(import.meta.url);
// Browsers cache static files for a year, so the imports need this file's version in their address.
const [{ Frames, fetchMarkup, parse }, { fly, cancelFlights }] = await Promise.all(
  ["frames", "flights"].map((name) => import(`./${name}.js${versionQuery}`)),
);

const TURN_MS = 2000;
const FLIGHT_MS = 550;
const ADDRESS_DELAY_MS = 150;
const COPIED_MS = 2000;
const SWIPE_PX = 40;
/** The next move's caption may be one line longer. */
const CAPTION_LINE_PX = 20;
/** The turns to prefetch, counted from the one shown. */
const NEIGHBOURS = [1, -1, 2, 3, -2, 4];

let root, texts, frames, last, slider;
/** A place is a turn, and whether the decks are shown. `shown` follows `wanted` as soon as its frame is here. */
let shown, wanted;
let isPlaying = false;
let isLoading = false;
let playTimer, addressTimer, swipe;

const find = (selector) => root.querySelector(selector);
const queryOf = ({ turn, decks }) => `?turn=${turn}${decks ? "&decks=1" : ""}`;
const isWanted = (place) => queryOf(place) === queryOf(wanted);
const isInGame = (turn) => turn >= 0 && turn <= last;
const turnMs = () => TURN_MS / Number(find("[data-speed]").value);

// Showing a turn

/** Updates everything that doesn't have to wait for the turn's frame. */
function updateControls({ turn, decks }) {
  slider.value = turn;
  find(".turn-number").textContent = turn;
  slider.ariaValueText = turn ? texts.position.replace("{turn}", turn) : texts.start;
  for (const [name, target] of Object.entries({ first: 0, prev: turn - 1, next: turn + 1, last })) {
    const link = find(`[data-step=${name}]`);
    const isEnabled = target !== turn && isInGame(target);
    link.ariaDisabled = isEnabled ? null : "true";
    if (isEnabled) link.href = queryOf({ turn: target, decks });
    else link.removeAttribute("href");
  }
  for (const cursor of root.querySelectorAll(".cursor")) {
    cursor.setAttribute("transform", `translate(${Number(cursor.dataset.left) + turn * cursor.dataset.perTurn})`);
  }
  markMove(turn);
}

function markMove(turn) {
  const list = find(".turns");
  const entry = find(`#move-${turn}`);
  // A very long game lists only the moves nearby, and the frame brings them.
  if (!entry) return;
  list.querySelector("[aria-current]").removeAttribute("aria-current");
  entry.setAttribute("aria-current", "step");
  // Only the list scrolls: scrollIntoView would move the page as well.
  const above = entry.offsetTop - list.scrollTop;
  if (above < 0 || above + entry.offsetHeight > list.clientHeight) list.scrollTop += above - list.clientHeight / 3;
}

function keepingFormState(swap) {
  const focusedId = document.activeElement.id;
  const choices = ["#bot", "[data-speed]"].map((selector) => [selector, find(selector)?.value]);
  swap();
  for (const [selector, value] of choices) if (value && find(selector)) find(selector).value = value;
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
}

function show(place, frame) {
  const isNextTurn = place.turn === shown.turn + 1;
  cancelFlights();
  keepingFormState(() => {
    for (const part of frame.querySelectorAll("[data-part]")) {
      find(`[data-part=${part.dataset.part}]`).replaceChildren(...part.childNodes);
    }
  });
  document.title = document.title.replace(root.dataset.title, () => frame.dataset.title);
  Object.assign(root.dataset, { title: frame.dataset.title, turn: place.turn });
  markMove(place.turn);
  if (isNextTurn) fly(root, isPlaying ? Math.min(FLIGHT_MS, turnMs() * 0.6) : FLIGHT_MS);
  setShown(place);
}

function setShown(place) {
  shown = place;
  find("[role=alert]").hidden = true;
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", queryOf(shown)), ADDRESS_DELAY_MS);
  prefetch();
  if (isPlaying) scheduleNextTurn();
}

/** One at a time, and only while the visitor stays at this turn. */
async function prefetch() {
  const from = shown;
  for (const turn of NEIGHBOURS.map((offset) => from.turn + offset).filter(isInGame)) {
    if (!isWanted(from)) return;
    await frames.load(queryOf({ ...from, turn })).catch(() => {});
  }
}

/** The game has had more moves or a review since the page loaded, so the chart and the moves are out of date. */
async function reloadReplay(place) {
  const fresh = parse(await fetchMarkup(queryOf(place)));
  const title = root.dataset.title;
  keepingFormState(() => {
    root.replaceWith(fresh);
    initialise(fresh);
  });
  document.title = document.title.replace(title, () => fresh.dataset.title);
  setShown(place);
}

/** One request at a time, so a drag of the slider costs few. An answer that is no longer wanted is not shown. */
async function loadWanted() {
  isLoading = true;
  while (!isWanted(shown)) {
    const place = wanted;
    try {
      const frame = parse(await frames.load(queryOf(place)));
      if (!isWanted(place) || isWanted(shown)) continue;
      if (frame.dataset.edition === root.dataset.edition) show(place, frame);
      else await reloadReplay(place);
    } catch {
      if (isWanted(place)) showLoadError(place);
    }
  }
  isLoading = false;
}

function showLoadError({ turn }) {
  setPlaying(false);
  updateControls((wanted = shown));
  Object.assign(find("[role=alert]"), { hidden: false, textContent: texts.loadFailed.replace("{turn}", turn) });
}

function go(turn, decks = wanted.decks) {
  wanted = { turn: Math.max(0, Math.min(turn, last)), decks };
  updateControls(wanted);
  if (isWanted(shown)) return;
  const markup = frames.cached(queryOf(wanted));
  const frame = markup && parse(markup);
  if (frame?.dataset.edition === root.dataset.edition) show(wanted, frame);
  else if (!isLoading) loadWanted();
}

// Autoplay

function scheduleNextTurn() {
  clearTimeout(playTimer);
  if (shown.turn === last) setPlaying(false);
  else playTimer = setTimeout(() => go(shown.turn + 1), turnMs());
}

function setPlaying(state) {
  isPlaying = state;
  clearTimeout(playTimer);
  root.classList.toggle("is-playing", state);
  find("[data-play]").ariaLabel = state ? texts.pauseLabel : texts.playLabel;
}

function togglePlay() {
  setPlaying(!isPlaying && last > 0);
  if (!isPlaying) return;
  scrollToTable();
  go(wanted.turn === last ? 0 : wanted.turn + 1);
  if (isPlaying && isWanted(shown)) scheduleNextTurn();
}

// User input

/** On a small screen the heading pushes the table under the controls. Somebody who has scrolled past it stays there. */
function scrollToTable() {
  const { top, bottom } = find("#table").getBoundingClientRect();
  const covered = bottom - find(".replay-controls").getBoundingClientRect().top;
  if (top > 0 && covered > 0) scrollBy(0, Math.min(top, covered + CAPTION_LINE_PX));
}

function jump(turn) {
  setPlaying(false);
  scrollToTable();
  go(turn);
}

function turnUnder(event, chart) {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
  const { left, perTurn } = chart.querySelector(".cursor").dataset;
  return Math.round((x - left) / perTurn);
}

/** The browser would add an entry to the history, and Back would then change the address but not the turn. */
function focusSection(section) {
  setPlaying(false);
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

function follow(link) {
  if (link.matches("[data-decks]")) return go(wanted.turn, !shown.decks);
  const [goal, isInList] = [link.hash && find(link.hash), link.closest(".turns")];
  jump(Number(new URLSearchParams(link.search).get("turn")));
  if (goal && (!isInList || goal.getBoundingClientRect().bottom < innerHeight / 3)) focusSection(goal);
}

async function shareTurn(button) {
  setPlaying(false);
  const url = new URL(queryOf(wanted), location.href).href;
  // Closing the share sheet counts as an error.
  if (navigator.share) return navigator.share({ title: document.title, url }).catch(() => {});
  try {
    await navigator.clipboard.writeText(url);
  } catch {
    // There is no clipboard over plain HTTP.
    return prompt(button.dataset.ask, url);
  }
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.copied;
  setTimeout(() => (button.textContent = button.dataset.label), COPIED_MS);
}

function onClick(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const [link, chart] = [event.target.closest("a[href]"), event.target.closest(".points .chart")];
  if (event.target.closest("[data-play]")) togglePlay();
  else if (event.target.matches("[data-share]")) shareTurn(event.target);
  else if (chart) jump(turnUnder(event, chart));
  else if (link?.matches("[href^='?turn=']")) follow(link);
  else if (link?.matches("[href^='#']")) focusSection(find(link.hash) ?? root);
  else return;
  event.preventDefault();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  const stepSize = event.shiftKey ? Number(root.dataset.seats) : 1;
  const turn = { ArrowLeft: wanted.turn - stepSize, ArrowRight: wanted.turn + stepSize, Home: 0, End: last }[event.key];
  if (turn !== undefined) jump(turn);
  else if (event.key !== " " || event.target.matches("button, summary")) return;
  else if (!event.repeat) togglePlay();
  event.preventDefault();
}

function onPointerDown({ pointerType, isPrimary, target, clientX, clientY }) {
  const isOnTable = pointerType !== "mouse" && isPrimary && target.closest(".replay-table, .players");
  swipe = isOnTable ? { clientX, clientY } : null;
}

function onPointerUp({ clientX, clientY }) {
  if (!swipe) return;
  const [across, down] = [clientX - swipe.clientX, clientY - swipe.clientY];
  if (Math.abs(across) >= Math.max(SWIPE_PX, Math.abs(down))) jump(wanted.turn - Math.sign(across));
}

function initialise(replay) {
  root = replay;
  texts = find("#replay-texts").dataset;
  frames = new Frames(root.dataset.frames);
  last = Number(root.dataset.last);
  shown = { turn: Number(root.dataset.turn), decks: Boolean(find("input[name=decks]")) };
  wanted ??= shown;
  slider = Object.assign(find("#turn"), { type: "range", required: false });
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  find(".scrubber").addEventListener("submit", (event) => event.preventDefault());
  find("[data-speed]").addEventListener("change", () => isPlaying && scheduleNextTurn());
  // Each turn replaces the form, so autoplay stops while the visitor uses it.
  find("#what-if")?.addEventListener("focusin", () => setPlaying(false));
  for (const control of root.querySelectorAll("[data-play], [data-speed], [data-share], .shortcuts")) control.hidden = false;
  // A link that loses its href would otherwise lose the focus.
  for (const link of root.querySelectorAll("[data-step]")) link.tabIndex = 0;
  root.classList.add("is-live");
  setPlaying(isPlaying);
  updateControls(wanted);
}

initialise(document.querySelector(".replay"));
prefetch();
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", onPointerDown);
document.addEventListener("pointerup", onPointerUp);
document.addEventListener("visibilitychange", () => document.hidden && setPlaying(false));
