/**
 * What the page and its Python say to each other. `kata/dojo/browser/` is the other side.
 *
 * The worker keeps no practice: each request brings it, and each reply gives it back. A field whose
 * name ends in `html` is made in Python, with the learner's text escaped. Any other string is text.
 */

/** `answer` in the module `kata.dojo.browser.entry`. All three texts are JSON. */
export type Answer = (kata: string, request: string, beat: Beat) => string;

/**
 * Python calls this before each run and each test, and the worker passes it on to the page.
 *
 * Python stops most endless loops by itself. If neither a beat nor the reply follows within
 * `seconds`, or if the worker crashes, the page ends the worker. It then sends the same request to
 * a new one, with this `mark` added to `hung` or to `crashed`.
 */
export type Beat = (mark: string, seconds: number) => void;

/**
 * For `pyodide.setInterruptBuffer`. Pyodide reads it all the time, and raises the signal that it
 * finds there. Python's timers go by these ticks, and need no `SharedArrayBuffer`.
 */
export function ticker(): Uint8Array {
  const [SIGUSR1, MILLISECONDS] = [10, 20];
  let due = 0;
  const get = () => {
    if (performance.now() < due) return 0;
    due = performance.now() + MILLISECONDS;
    return SIGUSR1;
  };
  return Object.defineProperty({}, 0, { get, set: () => undefined }) as Uint8Array;
}

/** The file that the build writes for each kata. Its whole text is `answer`'s first argument. */
export interface KataData {
  name: string;
  title: string;
  /** The packages that some of its steps import, such as "hypothesis". */
  needs: string[];
  /** What `start` with no settings will show. It is for reading and typing while Python loads. */
  preview: View;
  /** For the form that starts a practice. The first role is the kata's own. */
  choices: { roles: Choice[]; rules: Choice[]; steps: Choice[] };
}

export interface Choice {
  value: string;
  label: string;
}

/** The files that the learner sees, by path. A file that is left out has been deleted. */
export type Files = Record<string, string>;

// Requests

export type Request = (Start | Act) & {
  /** Marks from `Beat`. Keep sending them until the files change. */
  hung?: string[];
  crashed?: string[];
};

/** Begins a practice, and brings its first task. */
export interface Start {
  command: "start";
  settings: Settings;
  /** What was typed into the preview, if anything was. */
  files?: Files;
}

/** As the flags of `kata start`. Python checks them, so they may come straight from a URL. */
export interface Settings {
  /** Begin with this step done. */
  at?: string;
  role?: string;
  names?: string[];
  /** The length of a turn. Without it, two or more people play ping-pong. */
  minutes?: number;
  rules?: string[];
}

export interface Act {
  /**
   * - `run`: after a pause in typing, and after a reload. One run of the tests.
   * - `status`: as `run`, and it also checks the aims that take more runs.
   * - `download`: the reply is a `Download`.
   * - Or the `command` of an `Offer`, or the `data-command` of a button in some HTML.
   */
  command: "run" | "status" | "download" | Command;
  /** From the last reply that had one. */
  practice: string;
  files: Files;
}

/** For a report to a room. It runs no test, and its reply is `Moves` or `Refused`. */
export interface MovesRequest {
  command: "moves";
  practice: string;
  first: number;
  most: number;
}

export interface Moves {
  ok: true;
  /** The report's `moves`. */
  moves: object[];
}

export type Command =
  "check" | "next" | "hint" | "compare" | "skip" | "undo" | "review" | "land" | "mutant" | "pass";

// Replies

export type Reply = Done | Download | Refused;

/** Nothing has changed. Show the message, and keep the last view. */
export interface Refused {
  ok: false;
  html: string;
  /** This needs a terminal, so put the download beside the message. */
  offers_download: boolean;
}

export interface Done {
  ok: true;
  /** The saved practice, which has a version. Store it as it is. Null: it has not changed. */
  practice: string | null;
  view: View;
}

/** The reply to `download`, which runs no test: a zip, and what to do with it. */
export interface Download {
  ok: true;
  download: { name: string; base64: string; html: string };
}

/** All that is drawn. Store the last one, to show it while Python loads the next time. */
export interface View {
  /** After `run` and `status`, these are the request's own. */
  files: Files;
  /** The file to work in now. If it is not in `files`, it is an empty one that is yet to be made. */
  open: string;
  verdict: Verdict;
  /**
   * What the command said, in order: dialogue, hints, diffs. Empty after `run` and `status`.
   * A command that is named in any HTML is a `<button class="command" data-command="next">`.
   */
  said_html: string[];
  /** What goes with the verdict on these very files, such as a broken rule. */
  remarks_html: string[];
  task: Task;
  aims: Aim[];
  /** Some aims are unchecked. Send `status` if the learner does not type on. */
  wants_status: boolean;
  offers: Offer[];
  /** The moves and commands so far, the oldest first. */
  trail: Move[];
  /** Null for someone who practises alone. */
  turn: Turn | null;
  progress: Progress;
  /** The `status` of a report to a room. */
  standing: object;
}

export interface Place {
  path: string;
  /** From 1. */
  line: number;
}

export interface Verdict {
  colour: "green" | "red" | "amber";
  /** Such as "1 failed, 2 passed". */
  summary: string;
  /** The first few. Show the first in full, and mark each on its line. */
  failures: Failure[];
  /** What the code printed. */
  printed: string;
  /** Warnings, and advice. */
  notes: string[];
}

export interface Failure {
  test: string;
  place: Place | null;
  /** The statement there. */
  source: string;
  message: string;
}

export interface Task {
  kind: "test" | "code" | "refactor" | "next" | "done";
  /** One or two sentences. */
  html: string;
  /** The names to use. It may be empty. */
  names_html: string;
}

export interface Aim {
  html: string;
  /** Null: it has not been checked on these files. */
  met: boolean | null;
  places: Place[];
}

export interface Offer {
  command: Command;
  label: string;
  /** Its letter in `kata watch`. */
  key: string;
  /** One sentence on what it does. */
  help: string;
  /** If it is not empty, ask this first. */
  question: string;
  /** It is the likeliest one to use now. At most one is. */
  is_suggested: boolean;
}

export interface Move {
  /** A move's name (red, green, refactor, pin, park), or a command's (start, skip, undo...). */
  kind: string;
  heading: string;
  /** The verdict after it, if the tests were run. */
  colour: Verdict["colour"] | null;
  author: string;
  /** Seconds since 1970. */
  time: number;
}

export interface Turn {
  /** Such as "Ada drives". */
  text: string;
  driver: string;
  people: string[];
  /** With a clock: when the turn ends, in seconds since 1970. Send `run` then. */
  until: number | null;
}

/** Also the summary for the front page. */
export interface Progress {
  kata: string;
  role: string;
  /** Such as "slug/02-spaces". Empty before the first. */
  step: string;
  step_title: string;
  done: number;
  total: number;
  /** Such as "slug/02-spaces · 1 of 6 steps done". */
  text: string;
  ideas: { idea: string; state: "practised" | "seen" | "ahead" }[];
}
