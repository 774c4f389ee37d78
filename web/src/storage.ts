// The practices that this browser keeps for this kata, each under a key of its own in localStorage.
// A write there is done when the call returns, so closing the tab cannot come between.

import type { Files, Progress, Settings, View } from "./protocol";

const VERSION = 1;
const KATA = `kata-dojo${encodeURIComponent(new URL(".", location.href).pathname)}`;
const PREFIX = `${KATA}:practice:`;

export interface Saved {
  version: typeof VERSION;
  id: string;
  /** Counts the changes. A tab tells by it whether another tab has built on its own last one. */
  revision: number;
  /** Of the last write, in milliseconds since 1970. */
  time: number;
  settings: Settings;
  /** Python's own saved form. Null until Python has started the practice. */
  practice: string | null;
  files: Files;
  /** Whether the last view is of these very files. */
  isJudged: boolean;
  /** The path that is in the editor. */
  open: string;
  /** What the last commands said, in HTML. */
  log: string[];
  /** Where the practice stands, in words. */
  summary: string;
  /** To draw while Python loads. Another build may need another shape, so it draws none. */
  last: { build: string; view: Omit<View, "files"> } | null;
  room: Membership | null;
}

export interface Membership {
  secret: string;
  /** The pair's own secret, by which the room knows it. */
  key: string;
  /** The coach's settings when the pair joined, as JSON. */
  picked: string;
}

export function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function newPractice(settings: Settings, room: Membership | null = null): Saved {
  const first = { version: VERSION, id: randomKey(), revision: 0, time: 0 } as const;
  const work = { practice: null, files: {}, isJudged: false, open: "" };
  return { ...first, settings, ...work, log: [], summary: "", last: null, room };
}

/** Null if there is none that this version of the page can read. */
export function read(id: string): Saved | null {
  try {
    return parsed(localStorage.getItem(PREFIX + id));
  } catch {
    return null; // The browser refuses storage. The first write will say so.
  }
}

function parsed(text: string | null): Saved | null {
  try {
    const saved = JSON.parse(text ?? "") as Partial<Saved>;
    return saved.version === VERSION && saved.files ? (saved as Saved) : null;
  } catch {
    return null;
  }
}

function ids(): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export const has = (id: string) => ids().includes(id);

/** The newest first. */
export function all(): Saved[] {
  const readable = ids().flatMap((id) => read(id) ?? []);
  return readable.sort((one, other) => other.time - one.time);
}

/** Those of a newer version, or damaged. They are never written over. */
export const countUnreadable = () => ids().length - all().length;

/** Throws if the storage is full or refused. */
export function write(saved: Saved): void {
  localStorage.setItem(PREFIX + saved.id, JSON.stringify(saved));
  if (saved.last) writeProgress(saved.last.view.progress, saved.last.view.task.kind === "done");
}

/** For the site's front page. */
function writeProgress({ done, total, role }: Progress, finished: boolean): void {
  const summary = { done, total, role, finished, time: Date.now() };
  try {
    localStorage.setItem(`${KATA}:progress`, JSON.stringify(summary));
  } catch {
    // The practice itself is saved.
  }
}

export function remove(id: string): void {
  localStorage.removeItem(PREFIX + id);
  if (ids().length === 0) localStorage.removeItem(`${KATA}:progress`);
}

/** Calls the listener whenever another tab may have written. */
export function onOtherTab(listener: () => void): void {
  addEventListener("storage", listener);
  addEventListener("pageshow", listener); // A page that was left by Back or Forward hears nothing.
}
