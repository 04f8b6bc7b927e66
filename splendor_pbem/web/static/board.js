// Moving by tapping gems and cards. The script has no game rules: a move is legal if the page links to it.

const TIMEOUT_MS = 5000;
const MARKET_MARGIN_PX = 4;

const main = document.querySelector("main");
const texts = document.querySelector("#board-texts").dataset;
const listFormat = new Intl.ListFormat(document.documentElement.lang, { style: "narrow" });
const dialog = make("dialog", { className: "confirmation" });

/** The colours tapped so far, and the turn they were tapped in. */
let chosen = [];
let chosenIn;
/** The confirmation being fetched, which a later tap replaces. */
let wanted;
/** Where the page stood before it scrolled to the market. */
let scrolledFrom;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (properties, ...children) => make("button", { type: "button", ...properties }, ...children);
const actionsIn = (root) => [...root.querySelectorAll("a[data-action]")];

// The confirmation

async function fetchConfirmation(link) {
  const response = await fetch(link.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (!response.ok || !page.querySelector("form.confirm")) throw new Error("The response is not a confirmation page");
  return page;
}

/** The board behind the dialog may use the same ids. */
function prefixIds(page) {
  for (const name of ["id", "for", "aria-describedby", "aria-labelledby"]) {
    for (const element of page.querySelectorAll(`[${name}]`)) {
      element.setAttribute(name, element.getAttribute(name).replace(/\S+/g, "confirm-$&"));
    }
  }
}

/** On a phone the dialog covers the lower half, so the cards move to the upper one. */
function showMarketAbove() {
  const { top, height } = main.querySelector(".cards").getBoundingClientRect();
  dialog.style.setProperty("--market-height", `${height + 2 * MARKET_MARGIN_PX}px`);
  if (dialog.offsetLeft > innerWidth / 2) return;
  scrolledFrom ??= scrollY;
  scrollBy(0, top - MARKET_MARGIN_PX);
}

function showConfirmation(page, link) {
  prefixIds(page);
  const form = page.querySelector("form.confirm");
  form.setAttribute("action", link.href);
  // Keep a typed message when the player picks another move.
  for (const field of form.querySelectorAll("textarea, input:not([type]), input[type=text]")) {
    field.value = dialog.querySelector("form")?.elements[field.name]?.value ?? field.value;
  }
  const cancel = form.querySelector(".confirm-buttons a");
  cancel.replaceWith(button({ className: cancel.className, onclick: () => dialog.close() }, cancel.textContent));
  const title = make("h2", { id: "confirmation-title", tabIndex: -1 }, ...page.querySelector("h1").childNodes);
  const wasSwitching = dialog.open;

  dialog.replaceChildren(make("div", {}, title, ...page.querySelectorAll(":scope > :is(.warning, .switch)"), form));
  if (!dialog.open) dialog.showModal();
  if (form.elements.return) showMarketAbove();
  // Not the button that plays: a held or doubled Enter must not make a move.
  ((wasSwitching && dialog.querySelector("[aria-current]")) || title).focus();
}

async function confirmMove(link) {
  const request = (wanted = fetchConfirmation(link));
  main.ariaBusy = "true";
  try {
    const page = await request;
    if (request === wanted) showConfirmation(page, link);
  } catch {
    if (request === wanted) location.assign(link.href);
  } finally {
    main.ariaBusy = null;
  }
}

// The bank

const coloursOf = (link) => link.dataset.action.split("-").slice(1);
const countOf = (colour, colours) => colours.filter((each) => each === colour).length;

/** The legal takes that hold all these gems. */
function takesWith(colours) {
  const holdsAll = (take) => colours.every((colour) => countOf(colour, colours) <= countOf(colour, take));
  return actionsIn(main).filter((link) => link.dataset.action.startsWith("take-") && holdsAll(coloursOf(link)));
}

const completeTake = () => takesWith(chosen).find((link) => coloursOf(link).length === chosen.length);

const nameOf = (colour) => main.querySelector(`[data-pile=${colour}] .pile-name`).textContent;

function promptText() {
  if (!chosen.length) return texts.tapToStart;
  const withColours = (text) => text.replace("{colours}", listFormat.format(chosen.map(nameOf)));
  if (takesWith([...chosen, chosen[0]]).length) return withColours(texts.tapAgain);
  return withColours(completeTake() ? texts.taking : texts.tapAnother);
}

function choose(colours) {
  chosen = colours;
  wanted = undefined;
  for (const pile of main.querySelectorAll("button.pile")) {
    const colour = pile.parentElement.dataset.pile;
    pile.ariaPressed = String(chosen.includes(colour));
    pile.disabled = !chosen.includes(colour) && !takesWith([...chosen, colour]).length;
  }
  const prompt = main.querySelector(".supply:has(.clear)");
  if (!prompt) return;
  prompt.querySelector("[role=status]").textContent = promptText();
  prompt.querySelector(".clear").hidden = !chosen.length;
  // With one colour left in the bank, one of it and two of it can both be legal.
  prompt.querySelector(".primary").hidden = !(completeTake() && takesWith(chosen).length > 1);
}

function tapPile(colour) {
  const more = [...chosen, colour];
  choose(takesWith(more).length ? more : chosen.filter((each) => each !== colour));
  if (completeTake() && takesWith(chosen).length === 1) confirmMove(completeTake());
}

function clearChoice() {
  choose([]);
  main.querySelector("button.pile:enabled").focus();
}

function enhanceBank() {
  const takes = main.querySelector(".takes");
  if (!takes) return;
  for (const pile of main.querySelectorAll("[data-pile]")) {
    const { pile: colour, label } = pile.dataset;
    const properties = { id: `pile-${colour}`, className: "pile", ariaLabel: label };
    pile.append(button({ ...properties, onclick: () => tapPile(colour) }, ...pile.childNodes));
  }
  const takeOne = button({ className: "button primary", onclick: () => confirmMove(completeTake()) }, texts.takeOne);
  main.querySelector(".take-prompt a").replaceWith(make("p", { role: "status" }), takeOne);
  main.querySelector(".supply").append(button({ className: "button clear", ariaLabel: texts.clear, onclick: clearChoice }, "×"));
  takes.closest("details").open = false;
}

function enhance() {
  const turn = main.querySelector("[data-turn]")?.dataset.turn;
  enhanceBank();
  choose(turn === chosenIn ? chosen : []);
  chosenIn = turn;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-action]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  confirmMove(link);
});
main.addEventListener("keydown", (event) => event.key === "Escape" && choose([]));

dialog.setAttribute("aria-labelledby", "confirmation-title");
dialog.addEventListener("close", () => {
  choose([]);
  if (scrolledFrom !== undefined) scrollTo(scrollX, scrolledFrom);
  scrolledFrom = undefined;
});
dialog.addEventListener("mousedown", (event) => {
  // The backdrop, unless this is the second half of the double tap that opened the dialog.
  if (event.target !== dialog || event.detail > 1) return;
  event.preventDefault();
  dialog.close();
});
// The button that plays may appear right under a finger that is tapping twice.
dialog.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.matches(".primary")) event.preventDefault();
});
document.body.append(dialog);

// Going back may restore this page just as it was left.
addEventListener("pageshow", () => dialog.close());
document.addEventListener("page-swapped", enhance);
enhance();
