// Which event does what.

const KEYS = {
  arrowright: onward,
  arrowleft: back,
  r: () => guessByKey("red"),
  g: () => guessByKey("green"),
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const isArrow = event.key.startsWith("Arrow");
  const isChord = event.altKey || event.ctrlKey || event.metaKey || (isArrow && event.shiftKey);
  const isZoomed = visualViewport.scale > 1; // The arrows are needed to pan.
  if (isChord || !action || one("dialog[open]") || (isArrow ? isZoomed : event.repeat)) return;
  if (isArrow) event.preventDefault();
  action();
});

// A button changes the page under the pointer, so the second half of a double click is dropped.
let wasOnAButton = false;
function dropSecondClick(event) {
  if (event.detail <= 1) wasOnAButton = Boolean(event.target.closest("button"));
  else if (wasOnAButton) {
    event.preventDefault();
    event.stopPropagation();
  }
}
for (const type of ["mousedown", "click"]) addEventListener(type, dropSecondClick, true);

addEventListener("DOMContentLoaded", () => {
  for (const control of all("#guess, #keys")) control.hidden = false;
  one("#guess").onclick = () => {
    setGuessing(!isGuessing());
    showMarks();
  };
  one("#again")?.addEventListener("click", askToStartAgain);
  one("#forget")?.addEventListener("click", startAgain);
  for (const button of all(".question button")) {
    button.onclick = () => guess(button.closest(".move"), button.value);
  }
  setGuessing(isGuessing());
  showSaved();
  const place = location.hash ? linkedMove() : lastGuessed();
  if (place) goTo(place);
});

// Until the page has loaded, the browser itself scrolls to whatever the address names.
addEventListener("load", () => location.hash === "#end" && one(".move") && goToTheEnd());
addEventListener("hashchange", () => linkedMove() && goTo(linkedMove()));
addEventListener("popstate", () => setGuessing(isGuessing())); // Back, within the page.
addEventListener("pageshow", showSaved); // Back, to a page that the browser kept alive.
addEventListener("storage", showSaved); // A guess or a move in another tab.

function showSaved() {
  showMarks();
  showProgress();
}
