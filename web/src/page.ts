// The practice page.

document.documentElement.classList.add("scripted");
