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

addEventListener("DOMContentLoaded", () => {
  const search = new URLSearchParams(location.search);
  for (const choice of document.querySelectorAll(".filter input:enabled")) {
    choice.checked ||= choice.value === search.get("show");
  }
  show(document.querySelector(".filter :checked")?.value);

  // A reader who came here guessing goes back guessing.
  const others = location.search.slice(1).split("&").filter((part) => !part.startsWith("show="));
  for (const link of document.querySelectorAll(".masthead a")) link.search = others.join("&");
});
