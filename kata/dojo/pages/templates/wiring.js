// Which event does what.

const KEYS = {
  arrowright: onward,
  arrowleft: () => go(-1),
  r: () => guessByKey("red"),
  g: () => guessByKey("green"),
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const isArrow = event.key.startsWith("Arrow");
  const isChord = event.altKey || event.ctrlKey || event.metaKey || (isArrow && event.shiftKey);
  const isZoomed = visualViewport.scale > 1; // The arrows are needed to pan.
  if (isChord || !action || (isArrow ? isZoomed : event.repeat)) return;
  if (isArrow) event.preventDefault();
  action();
});

addEventListener("DOMContentLoaded", () => {
  for (const control of all("#guess, #keys")) control.hidden = false;
  one("#guess").onclick = () => {
    setGuessing(!isGuessing());
    showMarks();
  };
  one("#again")?.addEventListener("click", startAgain);
  for (const button of all(".question button")) {
    button.onclick = () => guess(button.closest(".move"), button.value);
  }
  setGuessing(isGuessing());
  showMarks();
  const place = location.hash ? linkedMove() : lastGuessed();
  if (place) goTo(place);
});

addEventListener("hashchange", () => linkedMove() && goTo(linkedMove()));
addEventListener("popstate", () => setGuessing(isGuessing())); // Back, within the page.
addEventListener("pageshow", showMarks); // Back, to a page that the browser kept alive.
addEventListener("storage", showMarks); // A guess in another tab.
