// The stylesheet opens the move that the address names. This adds the keys, and the choice of code.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const KEYS = { ArrowLeft: "[rel=prev]", ArrowRight: "[rel=next]", Escape: ".close" };

function markTheOpenMove() {
  const open = one(".sheet:target");
  const wasOpen = one(".track [aria-current]");
  wasOpen?.removeAttribute("aria-current");
  if (!open) return wasOpen?.focus({ preventScroll: true });
  const bar = one(`.track [href="#${open.id}"]`);
  bar.setAttribute("aria-current", "true");
  bar.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showTheChosenCode() {
  const chosen = all("#choices select").map((choice) => choice.value);
  for (const ending of all(".ending")) {
    ending.hidden = !chosen.includes(ending.id);
    ending.style.order = chosen.indexOf(ending.id);
  }
}

addEventListener("keydown", (event) => {
  const isChord = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (isChord || !KEYS[event.key] || !one(".sheet:target") || event.target.matches("select")) return;
  event.preventDefault();
  one(`.sheet:target ${KEYS[event.key]}`)?.click();
});

addEventListener("hashchange", markTheOpenMove);
addEventListener("change", showTheChosenCode);
addEventListener("pageshow", () => {
  markTheOpenMove();
  if (!one("#choices")) return;
  one("#choices").hidden = false;
  showTheChosenCode();
});
