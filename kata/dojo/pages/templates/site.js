// The arrow keys and the guessing game. Every page reads whole without this script.
// The game is on while the address ends in ?guess, since a file:// page may have no storage.
"use strict";

const page = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const isGuessing = () => page.classList.contains("guessing");

// Before the first paint, so that no verdict flashes by.
page.classList.toggle("guessing", new URLSearchParams(location.search).has("guess"));

// Moving

// The move that the reader went to, while it is on the screen; else the one they scrolled to.
function currentMove() {
  const shown = all(".move").filter((move) => move.offsetParent);
  const chosen = shown.find((move) => move.contains(document.activeElement));
  const isPassed = (move) => scrollY > 0 && move.getBoundingClientRect().top < innerHeight / 3;
  return chosen && isOnScreen(chosen) ? chosen : shown.findLast(isPassed);
}

function isOnScreen(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

function go(way) {
  const moves = all(".move");
  const from = moves.indexOf(currentMove());
  const link = one(way > 0 ? "[rel=next]" : "[rel=prev]");
  if (moves[from + way]) {
    history.replaceState(null, "", `#${moves[from + way].id}`);
    arrive();
  } else if (link) {
    location.href = link.href + (link.dataset.last ?? "");
  }
}

function linkedMove() {
  return all(".move").find((move) => `#${move.id}` === location.hash);
}

function arrive() {
  const move = linkedMove();
  if (!move) return;
  reach(move);
  move.focus({ preventScroll: true });
  move.scrollIntoView();
}

// Guessing

// A later move gives an earlier one away, so a guessing reader sees only as far as they have come.
function reach(move) {
  const moves = all(".move");
  for (const each of moves.slice(0, moves.indexOf(move) + 1)) each.classList.add("reached");
}

function setGuessing(on) {
  const search = on ? "?guess" : "";
  page.classList.toggle("guessing", on);
  one("#guess").setAttribute("aria-checked", on);
  for (const link of all("a[href], link[rel=prev]")) {
    const address = link.getAttribute("href");
    if (/^[\w./-]+\.html/.test(address)) {
      link.setAttribute("href", address.replace(/\.html(\?guess)?/, `.html${search}`));
    }
  }
}

function toggleGuessing() {
  const address = new URL(location);
  address.search = isGuessing() ? "" : "?guess";
  history.replaceState(null, "", address);
  setGuessing(!isGuessing());
}

function guess(move, colour) {
  const isRight = colour === move.dataset.answer;
  const verdict = move.querySelector(".verdict");
  move.classList.add("guessed", isRight ? "right" : "wrong");
  move.querySelector(".mark").textContent = isRight ? "Right. " : "Wrong. ";
  one(`.ways [href="#${move.id}"]`).classList.add("guessed");
  reach(one(`#${move.id} + .move`) ?? move);
  const score = `${all(".move.right").length} of ${all(".move.guessed").length}`;
  one("#score").textContent = `You guessed ${score} right.`;
  one("#score").hidden = false;
  verdict.focus();
}

function guessByKey(colour) {
  const open = all(".guessing .move:not(.guessed)").filter(isOnScreen);
  const move = open.includes(currentMove()) ? currentMove() : open[0];
  if (move) guess(move, colour);
}

// Wiring

const KEYS = {
  ArrowRight: () => go(+1),
  ArrowLeft: () => go(-1),
  r: () => guessByKey("red"),
  g: () => guessByKey("green"),
};

addEventListener("keydown", (event) => {
  const isChord = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isZoomed = visualViewport.scale > 1; // The arrows are needed to pan.
  const isArrow = event.key.startsWith("Arrow");
  if (isChord || !KEYS[event.key] || (isArrow ? isZoomed : event.repeat)) return;
  if (isArrow) event.preventDefault();
  KEYS[event.key]();
});

addEventListener("hashchange", arrive);

addEventListener("DOMContentLoaded", () => {
  for (const control of all("#guess, #keys")) control.hidden = false;
  one("#guess").onclick = toggleGuessing;
  for (const button of all(".question button")) {
    button.onclick = () => guess(button.closest(".move"), button.value);
  }
  setGuessing(isGuessing());
  reach(one(".move"));
  arrive();
});
