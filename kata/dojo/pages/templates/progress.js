// The front page shows a returning learner how far they have come, and leads them on.

function showProgress() {
  const katas = all(".kata").filter((kata) => kata.querySelector(".progress"));
  katas.forEach(showGuesses);
  const playable = katas.filter((kata) => kata.querySelector(".practise"));
  playable.forEach(showPractice);
  if (playable.length) leadOn(playable);
}

function showGuesses(kata) {
  const moves = fingerprints([...kata.querySelectorAll("[data-move]")]);
  const marks = readMarks(shelfOf(`${kata.dataset.name}/`));
  const left = moves.filter((move) => !marks.has(move)).length;
  const line = kata.querySelector(".guesses");
  line.hidden = left === moves.length;
  line.firstElementChild.textContent = `You guessed ${score(marks, moves)} right.`;
  leadToAQuestion(line.querySelector("a"), kata, marks);
}

function showPractice(kata) {
  const practice = practiceOf(kata);
  const line = kata.querySelector(".practice");
  line.hidden = !practice;
  kata.querySelector(".practise").textContent = practice ? "Open your practice" : "Practise it";
  if (!practice) return;
  const { done, total, finished } = practice;
  Object.assign(line.querySelector("progress"), { max: total, value: done });
  line.lastElementChild.textContent = finished ? "Finished" : `${done} of ${total} steps done`;
}

// The button leads to the latest unfinished practice, or else to the first kata without one.
function leadOn(katas) {
  const latest = katas
    .filter((kata) => practiceOf(kata)?.finished === false)
    .sort((one, other) => practiceOf(other).time - practiceOf(one).time)[0];
  const kata = latest ?? katas.find((each) => !practiceOf(each)) ?? katas[0];
  const words = practiceOf(kata) ? "Go on with" : "Begin with";
  one("#begin").textContent = `${words} ${kata.dataset.name}`;
  one("#begin").setAttribute("href", kata.querySelector(".practise").getAttribute("href"));
}

// The summary that the kata's practice page keeps, if there is a sound one.
function practiceOf(kata) {
  try {
    const summary = JSON.parse(localStorage.getItem(`${shelfOf(`${kata.dataset.name}/`)}:progress`));
    return [summary.done, summary.total].every(Number.isInteger) ? summary : undefined;
  } catch {
    return undefined;
  }
}
