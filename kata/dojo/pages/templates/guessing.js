// The guessing game. It is on while the address has ?guess, which links carry from page to page.

const page = document.documentElement;
const isGuessing = () => page.classList.contains("guessing");
const isOpen = (move) => !move.classList.contains("guessed");
const fingerprints = (elements) => elements.map((each) => each.dataset.move);
const kataMoves = () => one("#score")?.dataset.moves.split(" ") ?? [];

// Before the first paint, so that no verdict flashes by.
page.classList.toggle("guessing", new URLSearchParams(location.search).has("guess"));

function setGuessing(on) {
  const address = new URL(location);
  address.search = on ? "?guess" : "";
  if (on !== new URLSearchParams(location.search).has("guess")) {
    history.replaceState(null, "", address);
  }
  page.classList.toggle("guessing", on);
  one("#guess").setAttribute("aria-checked", on);
  for (const link of all("a[href]:not(.practise, .resume), link[rel=prev]")) {
    const target = link.getAttribute("href");
    if (/^[\w./-]+\.html/.test(target)) {
      link.setAttribute("href", target.replace(/\.html(\?guess)?/, `.html${address.search}`));
    }
  }
}

// A later move gives an earlier one away, so a guessing reader sees only as far as they have come.
function reach(move) {
  const moves = all(".move");
  for (const each of moves.slice(0, moves.indexOf(move) + 1)) each.classList.add("reached");
}

function guess(move, colour) {
  writeMarks(currentMarks().set(move.dataset.move, colour === move.dataset.answer));
  showMarks();
  standOn(move);
  move.querySelector(".mark").focus({ preventScroll: true });
  if (!isInView(move)) move.scrollIntoView();
}

// A key answers only the question that the reader is looking at. If there is none, it reads on.
function guessByKey(colour) {
  const move = currentMove() ?? one(".move");
  if (!isGuessing() || !move) return;
  const question = move.querySelector(".question");
  if (isOpen(move) && isInView(question)) guess(move, colour);
  else if (isOpen(move) && box(question).top < 0) goTo(move);
  else if (isOpen(move) || one(`#${move.id} + .move`)) onward();
}

function askToStartAgain() {
  const count = one("#score").dataset.guesses;
  one("#sure-title").textContent = `Forget ${count} ${count === "1" ? "guess" : "guesses"}?`;
  one("#sure").showModal();
}

// Forgets the moves that this page shows: a step's, or on the kata's page all of them.
function startAgain() {
  one("#sure").close();
  const forgotten = new Set(fingerprints(all("[data-move]")));
  writeMarks(new Map([...currentMarks()].filter(([move]) => !forgotten.has(move))));
  for (const move of all(".move")) move.classList.remove("reached");
  showMarks();
  if (one(".move")) goTo(one(".move"));
}

// Without the marks of moves that the author has since changed.
function currentMarks() {
  const moves = new Set(kataMoves());
  return new Map([...readMarks()].filter(([move]) => moves.has(move)));
}

function showMarks() {
  const marks = currentMarks();
  for (const element of all("[data-move]")) {
    const isRight = marks.get(element.dataset.move);
    element.classList.toggle("guessed", isRight !== undefined);
    element.classList.toggle("right", isRight === true);
    element.classList.toggle("wrong", isRight === false);
  }
  const last = lastGuessed();
  reach(last ? (one(`#${last.id} + .move`) ?? last) : one(".move"));
  if (one("#score")) showScore(marks);
}

function showScore(marks) {
  const here = fingerprints(all("[data-move]"));
  one(".tally").hidden = marks.size === 0;
  const guesses = new Set(here.filter((move) => marks.has(move))).size;
  one("#score").dataset.guesses = guesses;
  one("#again").hidden = one("#score").hidden = guesses === 0;
  one("#score").textContent = `You guessed ${score(marks, here)} right.`;
  const left = kataMoves().length - marks.size;
  one("#total").textContent = one(".move")
    ? `In the whole kata: ${score(marks, kataMoves())}, with ${left} to go.`
    : `That leaves ${left} to go.`;
  if (one("#resume")) leadToAQuestion(one("#resume"), document, marks);
}

// To the first of a kata's beads that is not guessed. A step that is not begun opens at its top.
function leadToAQuestion(link, kata, marks) {
  const isGuessed = (bead) => marks.has(bead.dataset.move);
  const open = [...kata.querySelectorAll(".beads .bead")].find((bead) => !isGuessed(bead));
  link.hidden = !open;
  if (!open) return;
  const step = [...open.parentElement.children];
  const move = step.some(isGuessed) ? `#move-${step.indexOf(open) + 1}` : "";
  link.setAttribute("href", `${open.parentElement.dataset.page}?guess${move}`);
}

function score(marks, moves) {
  const guessed = [...new Set(moves)].filter((move) => marks.has(move));
  return `${guessed.filter((move) => marks.get(move)).length} of ${guessed.length}`;
}

function lastGuessed() {
  return isGuessing() ? all(".move.guessed").at(-1) : undefined;
}
