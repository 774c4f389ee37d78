// The stylesheet does the filtering. This opens the lines that the chosen mutants are on.
addEventListener("change", ({ target }) => {
  const chosen = target.value === "all" ? ".survived, .excused" : `.${target.value}`;
  for (const line of document.querySelectorAll(".source details")) {
    line.open = Boolean(line.querySelector(chosen));
  }
  for (const listing of document.querySelectorAll(".listing")) {
    listing.hidden = target.value !== "all" && !listing.querySelector(chosen);
  }
});

// A reader who came here guessing goes back guessing.
addEventListener("DOMContentLoaded", () => {
  for (const link of document.querySelectorAll(".masthead a")) link.search = location.search;
});
