// Opens the move that the address names, steps along with the keys, and shows the chosen code.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const KEYS = { ArrowLeft: "[rel=prev]", ArrowRight: "[rel=next]", Escape: ".close" };

const namedMove = () => location.hash.match(/^#(move-\d+-\d+)$/)?.[1];
const chosenCode = () => all("#choices select").map((choice) => choice.value);

function showTheNamedMove() {
  const sheet = document.getElementById(namedMove());
  if (namedMove() && !sheet) return; // The live page has yet to fetch it.
  const wasOpen = one(".track [aria-current]");
  wasOpen?.removeAttribute("aria-current");
  one(".sheet[open]")?.removeAttribute("open");
  if (!sheet) return wasOpen?.focus({ preventScroll: true });
  sheet.setAttribute("open", "");
  sheet.focus({ preventScroll: true });
  const bar = document.getElementById(sheet.id.replace("move", "at"));
  bar?.setAttribute("aria-current", "true");
  bar?.scrollIntoView({ block: "nearest" });
}

function showTheChosenCode() {
  const chosen = chosenCode();
  one("#choices").hidden = one("#first").length < 2;
  for (const ending of all(".ending")) {
    ending.hidden = !chosen.includes(ending.id);
    ending.style.order = chosen.indexOf(ending.id);
  }
}

addEventListener("keydown", (event) => {
  const isChord = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isTyping = event.target.matches("select, input");
  if (isChord || isTyping || !KEYS[event.key] || !one(".sheet[open]")) return;
  event.preventDefault();
  one(`.sheet[open] ${KEYS[event.key]}`).click();
});

addEventListener("hashchange", showTheNamedMove);
addEventListener("change", showTheChosenCode);
addEventListener("pageshow", () => {
  showTheNamedMove();
  showTheChosenCode();
});
