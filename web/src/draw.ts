// Draws a view: the lesson, the verdict, the trail and the turn. The words are all Python's.

import { box, element, fill, fromPython, part, spoken } from "./dom";
import type { Aim, Failure, Move, Place, Progress, Turn, Verdict, View } from "./protocol";

export function drawView(view: Omit<View, "files"> | null): void {
  for (const each of document.querySelectorAll<HTMLElement>(".of-a-view")) each.hidden = !view;
  if (!view) return;
  const { task, aims, verdict, remarks_html, trail, progress, turn } = view;
  drawProgress(progress);
  box("task").dataset.kind = task.kind;
  fill(box("task-text"), fromPython(task.html), fromPython(task.names_html, "names"));
  fill(box("aims"), ...aims.map(aim));
  drawVerdict(verdict, remarks_html);
  drawTrail(trail);
  drawTurn(turn);
}

function drawProgress({ done, total, text, step_title, role, ideas }: Progress): void {
  Object.assign(part("steps", HTMLProgressElement), { max: total, value: done });
  fill(box("standing"), `${text} · ${role}`);
  if (step_title) fill(box("step-title"), step_title);
  const row = ({ idea, state }: Progress["ideas"][number]) =>
    element("li", { className: state }, idea, element("span", { className: "note" }, state));
  fill(box("ideas"), ...ideas.map(row));
}

/** A button that page.ts takes to the line. */
function link({ path, line }: Place): HTMLElement {
  const made = element("button", { type: "button", className: "place" }, `${path}:${line}`);
  Object.assign(made.dataset, { path, line });
  return made;
}

function aim({ html, met, places }: Aim): HTMLElement {
  const state = met === null ? "unchecked" : met ? "met" : "unmet";
  const words = [spoken(`Aim, ${state}: `), fromPython(html), ...places.map(link)];
  return element("li", { className: state }, element("div", {}, ...words));
}

// The conversation

let drawnLog: string[] = [];

/** Adds what is new, so that a screen reader reads only that, and scrolls to its first line. */
export function drawLog(log: string[]): void {
  if (log === drawnLog || log.join() === drawnLog.join()) return;
  const list = box("log");
  const old = log.slice(0, -1);
  const goesOn = old.length > 0 && old.join() === drawnLog.slice(-old.length).join();
  const entries = (goesOn ? log.slice(-1) : log).map((html) => fromPython(html, "said"));
  while (list.children.length > (goesOn ? old.length : 0)) list.firstElementChild?.remove();
  list.append(...entries);
  drawnLog = log;
  box("talk").scrollTop = log.length > 1 ? (entries.at(-1)?.offsetTop ?? 0) : 0;
  if (goesOn) box("talk").scrollIntoView({ block: "nearest" }); // On a phone, the page scrolls too.
}

// The verdict

function drawVerdict({ colour, summary, failures, printed, notes }: Verdict, remarks: string[]) {
  box("result").className = `of-a-view ${colour}`;
  fill(box("verdict"), element("span", { className: "badge" }, colour), " ", summary);
  const output = element("pre", {}, element("samp", {}, printed));
  fill(
    box("details"),
    ...remarks.map((html) => fromPython(html, "remark")),
    ...failures.map((each, index) => failure(each, index === 0)),
    printed ? disclosure(["What the code printed"], output, true) : null,
    ...notes.map((note) => element("p", { className: "note" }, note)),
  );
}

function failure({ test, place, source, message }: Failure, isOpen: boolean): HTMLElement {
  const error = element("span", { className: "error" }, message);
  const lines = element("samp", {}, source && `${source}\n`, error);
  const body = element("div", {}, place && link(place), element("pre", {}, lines));
  return test ? disclosure([element("code", {}, test)], body, isOpen) : body;
}

const disclosure = (title: (Node | string)[], body: Node, open: boolean) =>
  element("details", { open }, element("summary", {}, ...title), body);

// The trail and the turn

function drawTrail(trail: Move[]): void {
  const bead = ({ kind }: Move) => element("i", { className: `bead ${kind}` });
  const row = (move: Move) => {
    const time = new Date(move.time * 1000).toLocaleTimeString([], { timeStyle: "short" });
    const words = element("div", {}, element("b", {}, move.kind), " ", move.heading);
    const note = element("span", { className: "note" }, `${move.author} · ${time}`);
    const made = element("li", {}, bead(move), words, note);
    Object.assign(made.dataset, { kind: move.kind, colour: move.colour ?? "" });
    return made;
  };
  fill(box("beads"), ...trail.slice(-40).map(bead));
  fill(box("moves"), ...trail.map(row));
}

export function drawTurn(turn: Turn | null): void {
  box("turn").hidden = !turn;
  fill(box("driver"), turn?.text ?? "");
  fill(box("clock"), turn?.until ? minutesAndSeconds(turn.until - Date.now() / 1000) : "");
}

function minutesAndSeconds(left: number): string {
  const seconds = Math.max(0, Math.ceil(left));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
