"use strict";

const [search, found, list, reader, article] = ["search", "found", "list", "reader", "article"].map(
  (id) => document.getElementById(id),
);
const entries = [...list.children];
const searchTexts = new Map();
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const contentOf = (entry) => entry.querySelector("template").content;
const shownButtons = () => [...list.querySelectorAll("li:not([hidden]) > button")];
const sentences = () => [...article.querySelectorAll(".prose [data-sentence]")];

// A list is one stop for the Tab key; arrow keys move within it.
function makeTabStop(item, items) {
  for (const other of items) other.tabIndex = other === item ? 0 : -1;
}

function neighbour(event, items) {
  if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isMirrored = /Left|Right/.test(event.key) && event.target.closest("[dir=rtl]");
  const next = items[items.indexOf(event.target) + STEPS[event.key] * (isMirrored ? -1 : 1)];
  if (next) event.preventDefault();
  return next;
}

function openArticle(button) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  reader.hidden = !button;
  if (!button) return;
  button.setAttribute("aria-current", "true");
  makeTabStop(button, list.querySelectorAll("button"));
  article.replaceChildren(contentOf(button.parentElement).cloneNode(true));
  if (reader.getBoundingClientRect().top < 0) reader.scrollIntoView();
}

function searchTextOf(entry) {
  if (!searchTexts.has(entry)) {
    const parts = [...contentOf(entry).querySelectorAll("h3, .details, .summary, .prose")];
    searchTexts.set(entry, folded(parts.map((part) => part.textContent).join(" ")));
  }
  return searchTexts.get(entry);
}

function filterList() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  for (const entry of entries) entry.hidden = !words.every((word) => searchTextOf(entry).includes(word));
  const buttons = shownButtons();
  found.textContent = words.length ? `${buttons.length} of ${entries.length} match` : "";
  if (!buttons.some((button) => button.hasAttribute("aria-current"))) openArticle(buttons[0]);
}

// Scrolls only the tree's own box: moving the page would move the text from under the pointer.
function revealLeaf(leaf) {
  const tree = leaf.closest(".tree");
  const [box, spot] = [tree.getBoundingClientRect(), leaf.getBoundingClientRect()];
  if (spot.left < box.left || spot.right > box.right) tree.scrollLeft += spot.left - box.left - box.width / 2;
  if (spot.top < box.top || spot.bottom > box.bottom) tree.scrollTop += spot.top - box.top - box.height / 2;
}

function twinsOf(target) {
  const position = target.closest("[data-sentence]")?.dataset.sentence;
  return position ? [...article.querySelectorAll(`[data-sentence="${position}"]`)] : [];
}

function light({ target }) {
  for (const lit of article.querySelectorAll(".lit")) lit.classList.remove("lit");
  const [sentence, leaf] = twinsOf(target);
  sentence?.classList.add("lit");
  leaf?.classList.add("lit");
  if (leaf && target.closest(".prose")) revealLeaf(leaf);
}

search.addEventListener("input", filterList);
search.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  list.querySelector("[aria-current]")?.focus();
});
list.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  openArticle(button);
  if (reader.offsetLeft === list.parentElement.offsetLeft) reader.scrollIntoView();
});
list.addEventListener("keydown", (event) => {
  const button = neighbour(event, shownButtons());
  if (!button) return;
  openArticle(button);
  button.focus();
});
article.addEventListener("pointerover", light);
article.addEventListener("focusin", (event) => {
  if (event.target.matches(".prose [data-sentence]")) makeTabStop(event.target, sentences());
  light(event);
});
article.addEventListener("click", ({ target }) => {
  if (target.closest(".tree")) twinsOf(target)[0]?.focus();
});
article.addEventListener("keydown", (event) => {
  if (event.target.closest(".prose")) neighbour(event, sentences())?.focus();
});
filterList();
