// One tab's practice. Each change is saved first, then sent to Python, and the reply is drawn.

import type { Act, Done, Files, Reply, Request, View } from "./protocol";
import type { Python } from "./python";
import * as storage from "./storage";
import type { Saved } from "./storage";

const PAUSE = 500; // Milliseconds without typing, after which the tests run.
const LONGEST_LOG = 20;

export type Order = Act["command"];

/** After any other command, the editor opens the file that the task is in. */
const KEEP_THE_FILE: Order[] = ["check", "hint", "compare", "review", "pass"];

/** What a session tells the rest of the page. */
export interface Listener {
  changed(): void;
  replied(order: Order, reply: Reply): void;
  failed(error: unknown): void;
  /** Null: it was saved. */
  saved(error: unknown): void;
  /** Two tabs changed the practice at once, so this tab's became a practice of its own. */
  forked(): void;
  /** A command changed these files while the learner typed in them. The typing was kept. */
  keptTyping(paths: string[]): void;
}

export class Session {
  isUnsaved = false;
  /** The first is being answered. */
  readonly orders: Order[] = [];
  private pause: number | null = null;
  /** Changes when the practice is replaced, so that a reply about the old one is dropped. */
  private era = 0;
  /** What this tab last read from the storage, or wrote to it. */
  private stored: Saved | null = null;

  constructor(
    public saved: Saved,
    private readonly build: string,
    private readonly python: Promise<Python>,
    private readonly listener: Listener,
  ) {
    storage.onOtherTab(() => this.followOtherTab());
  }

  get view(): Omit<View, "files"> | null {
    return this.saved.last?.build === this.build ? this.saved.last.view : null;
  }

  get isBusy(): boolean {
    return this.orders.length > 0 || this.pause !== null;
  }

  /** There is nothing to show or to type in. */
  get isBlank(): boolean {
    return this.saved.open === "";
  }

  open(saved: Saved): void {
    this.replace({ ...saved, isJudged: false });
    this.order("run");
  }

  edit(files: Files, open = this.saved.open): void {
    this.save({ files, open, isJudged: false });
    this.afterPause("run");
    this.listener.changed();
  }

  show(open: string): void {
    this.saved = { ...this.saved, open };
    this.listener.changed();
  }

  say(html: string): void {
    this.save({ log: [...this.saved.log, html].slice(-LONGEST_LOG) });
  }

  order(order: Order): void {
    const waiting = order === "run" ? this.orders.slice(1) : this.orders;
    if (waiting.includes(order)) return;
    if (order !== "download") this.cancelPause();
    this.orders.push(order);
    this.listener.changed();
    if (this.orders.length === 1) void this.work();
  }

  // Asking Python

  private async work(): Promise<void> {
    for (let order; (order = this.orders[0]); this.listener.changed()) {
      const python = await this.python.catch(() => null); // The page has said why there is none.
      if (python)
        await this.ask(python, order).catch((error: unknown) => this.listener.failed(error));
      this.orders.shift();
    }
  }

  private async ask(python: Python, order: Order): Promise<void> {
    const { era, saved } = this;
    const reply = await python.ask(request(order, saved));
    if (era !== this.era) return;
    if ("view" in reply) this.take(reply, saved, order);
    this.listener.replied(order, reply);
  }

  private take({ practice, view: { files: theirs, ...view } }: Done, sent: Saved, order: Order) {
    const { files, conflicts } = merged(sent.files, this.saved.files, theirs);
    const isStart = sent.practice === null;
    const isNewTask = isStart || (practice !== null && !KEEP_THE_FILE.includes(order));
    const isAtWork = this.saved.open !== sent.open || !areSame(sent.files, this.saved.files);
    const said = view.said_html.length > 0 ? [view.said_html.join("\n")] : [];
    this.save({
      practice: practice ?? sent.practice,
      files,
      isJudged: areSame(files, theirs),
      open: isNewTask && !isAtWork ? view.open : this.saved.open,
      log: [...(isStart ? [] : this.saved.log), ...said].slice(-LONGEST_LOG),
      summary: `${view.progress.text} · ${view.progress.role}`,
      last: { build: this.build, view },
    });
    if (conflicts.length > 0) this.listener.keptTyping(conflicts);
    if (!this.saved.isJudged) this.afterPause("run");
    else if (view.wants_status && order !== "status") this.afterPause("status");
  }

  private afterPause(order: Order): void {
    this.cancelPause();
    this.pause = setTimeout(() => {
      this.pause = null;
      this.order(order);
    }, PAUSE);
  }

  private cancelPause(): void {
    if (this.pause !== null) clearTimeout(this.pause);
    this.pause = null;
  }

  // Saving, beside other tabs

  private save(change: Partial<Saved>): void {
    if (this.isChangedElsewhere()) this.fork();
    const next = { ...this.saved, ...change };
    const revision = next.revision + (holdSameWork(next, this.saved) ? 0 : 1);
    this.saved = { ...next, revision, time: Date.now() };
    try {
      storage.write(this.saved);
      this.stored = this.saved;
      this.isUnsaved = false;
      this.listener.saved(null);
    } catch (error) {
      this.isUnsaved = true;
      this.listener.saved(error);
    }
  }

  private isChangedElsewhere(): boolean {
    const now = storage.read(this.saved.id);
    if (!now) return storage.has(this.saved.id);
    return !this.stored || !holdSameWork(now, this.stored);
  }

  /** Takes over what another tab has built on this one's work, so that both show one practice. */
  private followOtherTab(): void {
    const { id, revision, open } = this.saved;
    const now = storage.read(id);
    if (!this.isChangedElsewhere()) {
      if (now?.isJudged && !this.isUnsaved) this.saved = { ...now, open };
    } else if (now && now.revision > revision && !this.isUnsaved) {
      this.replace({ ...now, open: Object.hasOwn(now.files, open) ? open : now.open });
    } else this.save({});
    this.listener.changed();
  }

  private fork(): void {
    const room = this.saved.room && { ...this.saved.room, key: storage.randomKey() };
    this.saved = { ...this.saved, id: storage.randomKey(), room };
    this.listener.forked();
  }

  private replace(saved: Saved): void {
    this.era += 1;
    this.cancelPause();
    this.orders.length = Math.min(this.orders.length, 1);
    this.saved = saved;
    this.stored = storage.read(saved.id);
    this.isUnsaved = false;
  }
}

function request(command: Order, { practice, files, settings }: Saved): Request {
  if (practice !== null) return { command, practice, files };
  return { command: "start", settings, ...(Object.keys(files).length > 0 && { files }) };
}

/** A reply's files, but never in place of what was typed since the request was sent. */
function merged(sent: Files, now: Files, replied: Files): { files: Files; conflicts: string[] } {
  const typedIn = differences(sent, now);
  const entries = [
    ...Object.entries(replied).filter(([path]) => !typedIn.includes(path)),
    ...Object.entries(now).filter(([path]) => typedIn.includes(path)),
  ];
  const conflicts = differences(sent, replied).filter((path) => typedIn.includes(path));
  return { files: Object.fromEntries(entries), conflicts };
}

function differences(one: Files, other: Files): string[] {
  return Object.keys({ ...one, ...other }).filter((path) => one[path] !== other[path]);
}

const areSame = (one: Files, other: Files) => differences(one, other).length === 0;

const holdSameWork = (one: Saved, other: Saved) =>
  one.practice === other.practice && areSame(one.files, other.files);
