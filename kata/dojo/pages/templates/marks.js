// A reader's marks for one kata: each guessed move's fingerprint, mapped to whether it was right.
// They stay in the browser. Firefox gives each file:// page a storage of its own, but lets them
// share a cookie; Chromium does the opposite. So pages on a disk write both.

const shelfOf = (folder) => `kata-dojo${encodeURIComponent(new URL(folder, location).pathname)}`;
const SHELF = shelfOf(".");
const A_YEAR = 365 * 24 * 60 * 60;
let unsaved = ""; // For a browser that keeps nothing.

function readMarks(shelf = SHELF) {
  const marks = [...stored(shelf).matchAll(/(\w+)([+-])/g)];
  return new Map(marks.map(([, move, sign]) => [move, sign === "+"]));
}

function writeMarks(marks) {
  unsaved = [...marks].map(([move, isRight]) => move + (isRight ? "+" : "-")).join("");
  try {
    if (location.protocol === "file:") document.cookie = `${SHELF}=${unsaved};max-age=${A_YEAR}`;
    localStorage.setItem(SHELF, unsaved);
  } catch {
    // The marks last as long as the page.
  }
}

function stored(shelf) {
  try {
    const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${shelf}=`));
    return cookie?.split("=")[1] ?? localStorage.getItem(shelf) ?? unsaved;
  } catch {
    return unsaved;
  }
}
