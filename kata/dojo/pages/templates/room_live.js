// Keeps the coach's page up to date. It follows room.js. The server decides all that is drawn.
"use strict";

// The address bar may be on the big screen, so the secret leaves it. Only this tab remembers it.
if (location.pathname.startsWith("/coach/")) {
  sessionStorage.coach = location.pathname.split("/")[2];
  history.replaceState(null, "", `/board${location.search}${location.hash}`);
}
const ROOM = `/coach/${sessionStorage.coach}/`;

const LONGEST_SILENCE = 8000; // Milliseconds. The room says something five times a second.
const READERS_OWN = ["open", "hidden", "disabled", "aria-current"]; // No update changes these.
const fetched = new Map(); // For each part that was asked for: how many commits its pair had then.

// Makes a node like a fresh one, in place, so that focus, scroll and selection stay as they are.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (!(old instanceof Element)) return (old.data = fresh.data);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (READERS_OWN.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((child, at) => (olds[at] ? morph(olds[at], child) : old.append(child)));
  for (const child of olds.slice(news.length)) child.remove();
}

function put(html) {
  const update = document.createElement("template");
  update.innerHTML = html;
  for (const group of update.content.children) {
    for (const part of [...group.content.children]) {
      const old = document.getElementById(part.id);
      if (old) morph(old, part);
      else document.getElementById(group.dataset.in).append(part);
    }
  }
}

async function ask(path, options) {
  const answer = await fetch(ROOM + path, options).catch(() => null);
  if (!answer) throw new Error("The room did not answer. Try again when it is back.");
  if (!answer.ok) throw new Error((await answer.json()).error);
  return answer;
}

// The open move and the chosen code come on demand, and again when their pair has moved.
function fetchWhatIsShown() {
  for (const id of [namedMove(), ...chosenCode()].filter(Boolean)) {
    const commits = one(`#standing-${id.split("-")[1]}`)?.dataset.commits;
    if (!commits || fetched.get(id) === commits) continue;
    fetched.set(id, commits);
    ask(id).then((answer) => answer.text()).then(showFetched, () => {});
  }
}

function showFetched(html) {
  put(html);
  showTheChosenCode();
  if (one(".sheet[open]")?.id !== namedMove()) showTheNamedMove();
}

function showTheKatasSteps() {
  for (const label of all("#settings [data-kata]")) {
    label.hidden = label.control.disabled = label.dataset.kata !== one("[name=kata]").value;
  }
}

function listen() {
  const events = new EventSource(`${ROOM}events`);
  let heard = new Date();
  let watchdog = setTimeout(tryAgain, LONGEST_SILENCE);

  function tryAgain() {
    clearTimeout(watchdog);
    events.close();
    const time = heard.toLocaleTimeString();
    if (!one("html.adrift")) say(`Out of touch with the room since ${time}. Trying again…`);
    one("html").classList.add("adrift");
    setTimeout(listen, 1000);
  }

  events.onerror = tryAgain;
  events.onopen = () => {
    one("html").classList.remove("adrift");
    say("");
    fetched.clear();
  };
  events.onmessage = ({ data }) => {
    heard = new Date();
    clearTimeout(watchdog);
    watchdog = setTimeout(tryAgain, LONGEST_SILENCE);
    if (data === '""') return;
    put(JSON.parse(data));
    showTheKatasSteps();
    fetchWhatIsShown();
  };
}

function say(trouble) {
  one("#trouble").textContent = trouble;
}

function pick(event) {
  event.preventDefault();
  const form = new FormData(event.target);
  const lists = { rules: form.getAll("rules"), turn_minutes: Number(form.get("turn_minutes")) };
  const body = JSON.stringify({ ...Object.fromEntries(form), ...lists });
  ask("settings", { method: "POST", body }).catch((error) => say(error.message));
}

// A plain link would show the secret, under the pointer and in the list of downloads.
async function save() {
  one("#save").disabled = true;
  try {
    const href = URL.createObjectURL(await (await ask("room.html")).blob());
    Object.assign(document.createElement("a"), { href, download: "room.html" }).click();
  } catch (error) {
    say(error.message);
  }
  one("#save").disabled = false;
}

function project(isOn) {
  one("html").classList.toggle("projector", isOn);
  one("#projector").setAttribute("aria-pressed", isOn);
  history.replaceState(null, "", `/board${isOn ? "?projector" : ""}${location.hash}`);
}

addEventListener("hashchange", fetchWhatIsShown);
addEventListener("change", fetchWhatIsShown);
addEventListener("change", showTheKatasSteps);
addEventListener("submit", pick);
addEventListener("DOMContentLoaded", () => {
  if (!sessionStorage.coach) return say("Open the coach’s address. kata serve --room prints it.");
  one("#save").onclick = save;
  one("#projector").onclick = () => project(!one("html.projector"));
  project(location.search === "?projector");
  listen();
});
