// From move to move with the arrow keys. Every page reads whole without a script.
"use strict";

const MARGIN = 24; // At least so many pixels above a move are blank.
const SCREENFUL = 0.85; // Of the window's height.

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const box = (element) => element.getBoundingClientRect();
const isInView = (element) => box(element).top > -1 && box(element).bottom < innerHeight + 1;
const shownMoves = () => all(".move").filter((move) => move.offsetParent);

// The move that the reader went to, until they scroll on; then the one that they scrolled to.
function currentMove() {
  const shown = shownMoves();
  const chosen = shown.find((move) => move.contains(document.activeElement));
  const isPassed = (move) => scrollY > 0 && box(move).top < innerHeight / 3;
  const isInSight = chosen && box(chosen).top > -1 && box(chosen).top < innerHeight;
  return isInSight ? chosen : shown.findLast(isPassed);
}

// Shows all that comes before the next move or step, a screen at a time, and only then goes there.
function onward() {
  const stops = all(".move, .onward").filter((stop) => stop.offsetParent);
  const next = stops[stops.indexOf(currentMove()) + 1];
  const unread = next ? box(next).top - innerHeight : 0;
  const move = all(".move")[all(".move").indexOf(currentMove()) + 1];
  if (unread > MARGIN) scrollBy(0, Math.min(unread, SCREENFUL * innerHeight));
  else if (move) goTo(move);
  else leave("next");
}

// The same backwards: to the start of this move, each move before it, and the step's opening.
function back() {
  const [here, shown] = [currentMove(), shownMoves()];
  const move = here && box(here).top <= -1 ? here : shown[shown.indexOf(here) - 1];
  if (move) {
    standOn(move);
    scrollBy(0, Math.max(box(move).top, -SCREENFUL * innerHeight));
  } else if (shown.length && scrollY > 0) {
    history.replaceState(null, "", location.pathname + location.search);
    document.activeElement.blur();
    scrollBy(0, -SCREENFUL * innerHeight);
  } else leave("prev");
}

// The closing parts of a kata's page have their own ways out, so that its end leads to no start.
function leave(relation) {
  const link = (one(".closing:target") ?? document).querySelector(`[rel=${relation}]`);
  if (link) location.href = link.href + (link.dataset.end ?? "");
}

// Where a reader who comes back from the next step arrives.
function goToTheEnd() {
  const last = shownMoves().at(-1);
  standOn(last);
  one(".onward").scrollIntoView({ block: "end" });
  if (box(last).top > 0) last.scrollIntoView();
}

function goTo(move) {
  standOn(move);
  move.scrollIntoView();
}

// The address names the move, so that a reload or Back returns to it.
function standOn(move) {
  history.replaceState(null, "", `#${move.id}`);
  reach(move);
  move.focus({ preventScroll: true });
}

function linkedMove() {
  return all(".move").find((move) => `#${move.id}` === location.hash);
}
