// The stylesheet does the filtering. This opens the lines that the chosen mutants are on.
function show(kind) {
  const chosen = kind === "all" ? ".survived, .excused" : `.${kind}`;
  for (const line of document.querySelectorAll(".source details")) {
    line.open = Boolean(line.querySelector(chosen));
  }
}

// The address keeps the choice, for a reload or a link.
addEventListener("change", ({ target }) => {
  const address = new URL(location);
  address.searchParams.set("show", target.value);
  history.replaceState(null, "", address);
  show(target.value);
  document.getElementById("mutants").scrollIntoView();
});

// A page that is read from a file may have no clipboard API, so the test is selected and copied.
function copy(button) {
  getSelection().selectAllChildren(button.closest(".suggestion").querySelector("pre"));
  button.textContent = document.execCommand("copy") ? "Copied" : "Now press Ctrl+C";
}

addEventListener("DOMContentLoaded", () => {
  for (const button of document.querySelectorAll(".copy")) {
    button.hidden = false;
    button.addEventListener("click", () => copy(button));
  }

  // A survivor that the filter hides cannot be gone to.
  document.querySelector(".gaps")?.addEventListener("click", ({ target }) => {
    const mutant = document.querySelector(target.closest("a")?.hash ?? "main");
    if (!mutant.checkVisibility()) document.querySelector(".filter input").click();
    mutant.closest("details")?.setAttribute("open", "");
  });

  const search = new URLSearchParams(location.search);
  for (const choice of document.querySelectorAll(".filter input:enabled")) {
    choice.checked ||= choice.value === search.get("show");
  }
  show(document.querySelector(".filter :checked")?.value);

  // A reader who came here guessing goes back guessing.
  const others = location.search.slice(1).split("&").filter((part) => !part.startsWith("show="));
  for (const link of document.querySelectorAll(".masthead a")) link.search = others.join("&");
});
