// From move to move with the arrow keys. Every page reads whole without a script.
"use strict";

const MARGIN = 24; // At least so many pixels above a move are blank.

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const box = (element) => element.getBoundingClientRect();
const isInView = (element) => box(element).top > -1 && box(element).bottom < innerHeight + 1;

// The move that the reader went to, until they scroll on; then the one that they scrolled to.
function currentMove() {
  const shown = all(".move").filter((move) => move.offsetParent);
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
  if (unread > MARGIN) scrollBy(0, Math.min(unread, 0.85 * innerHeight));
  else go(+1);
}

function go(way) {
  const moves = all(".move");
  const move = moves[moves.indexOf(currentMove()) + way];
  const link = wayOut(way > 0 ? "next" : "prev");
  if (move) goTo(move);
  else if (link) location.href = link.href + (isGuessing() ? "" : (link.dataset.last ?? ""));
}

// The closing parts of a kata's page have their own ways out, so that its end leads to no start.
function wayOut(relation) {
  return (one(".closing:target") ?? document).querySelector(`[rel=${relation}]`);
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
