// The practice page: finds the practice that the address asks for, and ties the parts together.

import { Commands } from "./commands";
import { answered, askForSettings, choosePractice, confirmed } from "./dialogs";
import { box, button, element, fill, fromPython, messageOf, notify, part, withdraw } from "./dom";
import { drawLog, drawTurn, drawView } from "./draw";
import { Workbench } from "./files";
import type { Download, KataData, Reply, Settings, View } from "./protocol";
import { Python, fetchSupplies, LatePackage, fetched } from "./python";
import type { Build } from "./python";
import { Reporter, askToJoin } from "./room";
import { Session } from "./session";
import type { Listener, Order } from "./session";
import * as storage from "./storage";
import type { Membership, Saved } from "./storage";

const build = JSON.parse(box("build").textContent) as Build;
const BUILD = [build.addresses.bundle, build.addresses.python].join();
const query = new URLSearchParams(location.search);

class Page implements Listener {
  private readonly session: Session;
  private readonly workbench: Workbench;
  private readonly commands: Commands;
  private readonly reporter: Reporter;
  private readonly secret = query.get("room");

  constructor(
    private readonly kata: KataData,
    python: Promise<Python>,
  ) {
    this.session = new Session(storage.newPractice({}), BUILD, python, this);
    this.workbench = new Workbench(this.session, () => this.commands.focus());
    this.commands = new Commands(this.session, () => this.workbench.editor.focus());
    this.reporter = new Reporter(this.session, python, (secret) => void this.beginAnother(secret));
    box("show-practices").onclick = () => void this.choose();
    box("show-help").onclick = () => void answered("help");
    box("show-trail").onclick = () => void answered("trail");
    box("download").onclick = () => this.session.order("download");
    addEventListener("click", ({ target }) => this.followPlace(target));
    addEventListener("beforeunload", (event) => {
      if (this.session.isUnsaved) event.preventDefault();
    });
    setInterval(() => this.tick(), 1000);
  }

  // Which practice

  async openFirst(): Promise<void> {
    const saved = storage.all();
    const reloaded = saved.find(({ id }) => id === history.state);
    const settings = { at: query.get("at") ?? undefined, role: query.get("role") ?? undefined };
    const latest = saved.find(({ room }) => !this.secret || room?.secret === this.secret);
    if (storage.countUnreadable() > 0) notify("unreadable", UNREADABLE);
    if (reloaded) this.session.open(reloaded);
    else if (!this.secret && (settings.at ?? settings.role)) await this.begin(settings);
    else if (latest) this.session.open(latest);
    else if (this.secret) await this.beginAnother();
    else await this.begin({});
  }

  private async begin(settings: Settings, room: Membership | null = null): Promise<void> {
    const preview = await previewOf(settings, this.kata);
    if (storage.all().length > 0) notify("kept", "Your earlier practice is kept, under Practices.");
    this.session.open({ ...storage.newPractice(settings, room), ...(preview && shown(preview)) });
  }

  private async beginAnother(secret = this.secret): Promise<void> {
    if (!(await this.mayLeave())) return;
    if (secret) {
      const joined = await askToJoin(secret, this.kata.name);
      if (joined) await this.begin(joined.settings, joined.room);
    } else {
      const settings = await askForSettings(this.kata);
      if (settings) await this.begin(settings);
    }
    if (this.session.isBlank) {
      const begin = button("Begin", () => void this.beginAnother());
      notify("refused", "You have not begun a practice. ", begin);
    }
  }

  private async choose(): Promise<void> {
    const choice = await choosePractice(this.session.saved.id);
    if (choice === "new") await this.beginAnother();
    else if (choice && (await this.mayLeave())) this.session.open(choice);
  }

  private async mayLeave(): Promise<boolean> {
    return !this.session.isUnsaved || confirmed("This practice is not saved. Leave it?", "Leave");
  }

  // What the session tells

  changed(): void {
    const { saved, view, isBusy } = this.session;
    if (history.state !== saved.id) {
      // A reload opens this practice, and does not begin another.
      history.replaceState(saved.id, "", this.secret ? location.href : location.pathname);
    }
    drawView(view);
    drawLog(saved.log);
    this.workbench.draw();
    this.commands.draw();
    document.body.classList.toggle("busy", isBusy);
    document.body.classList.toggle("stale", !saved.isJudged);
    if (!isBusy) this.reporter.wake();
  }

  replied(order: Order, reply: Reply): void {
    if ("download" in reply) return offer(reply.download);
    withdraw("failed");
    withdraw("refused");
    if (order === "check" || order === "next") withdraw("kept");
    if (reply.ok) return;
    const download = button("Download", () => this.session.order("download"));
    const begin = button("Begin another", () => void this.beginAnother());
    const wayOn = reply.offers_download ? download : this.session.saved.practice ? null : begin;
    if (order === "run" || order === "status" || wayOn) {
      notify("refused", fromPython(reply.html), wayOn);
    } else this.session.say(`<div class="refusal">${reply.html}</div>`);
  }

  failed(error: unknown): void {
    const lastLine = messageOf(error).trim().split("\n").at(-1) ?? "";
    notify("failed", `Python could not do that. Your files are unchanged. ${lastLine}`);
  }

  saved(error: unknown): void {
    if (!error) return withdraw("storage");
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const download = button("Download", () => this.session.order("download"));
    notify(
      "storage",
      element("b", {}, "Your work is not saved. "),
      isFull ? FULL : REFUSED,
      download,
    );
  }

  forked(): void {
    notify("forked", FORKED);
  }

  keptTyping(paths: string[]): void {
    notify(
      "typing",
      `You typed in ${paths.join(", ")} while the command ran, so it is as you typed it.`,
    );
  }

  // The rest

  private followPlace(target: EventTarget | null): void {
    const link = target instanceof Element ? target.closest<HTMLElement>("button.place") : null;
    if (link?.dataset.path) {
      this.workbench.goTo({ path: link.dataset.path, line: Number(link.dataset.line) });
    }
  }

  private tick(): void {
    const turn = this.session.view?.turn ?? null;
    drawTurn(turn);
    const isOver = turn?.until && turn.until <= Date.now() / 1000;
    if (isOver && !document.hidden && !this.session.isBusy) this.session.order("run");
  }
}

const FULL = "This browser's storage is full. Delete an old practice, or download this one. ";
const REFUSED = "This browser refuses to store it. Download it before you close the page. ";
const FORKED =
  "Another tab changed this practice at the same moment. " +
  "This tab goes on with a copy, and both are under Practices.";
const UNREADABLE =
  "A practice in this browser is damaged, or was saved by a newer version of this page. " +
  "It is left as it is.";

/** The build has made one for each step, in the kata's own role. */
async function previewOf({ at, role }: Settings, kata: KataData): Promise<View | null> {
  if (role && role !== kata.preview.progress.role) return null;
  if (!at) return kata.preview;
  const step = kata.choices.steps.find(
    ({ value, label }) => value === at || label.startsWith(`${at}. `),
  );
  if (!step) return null;
  return fetched(`${build.addresses.previews}${step.value}.json`)
    .then((response) => response.json() as Promise<View | null>)
    .catch(() => null); // Python will show the same.
}

function shown({ files, ...view }: View): Partial<Saved> {
  return { files, open: view.open, log: [view.said_html.join("\n")], last: { build: BUILD, view } };
}

function offer({ name, base64, html }: Download["download"]): void {
  const bytes = Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  element("a", { href, download: name }).click();
  fill(box("downloaded-text"), fromPython(html));
  void answered("downloaded");
}

async function loadPython(kata: KataData, text: string): Promise<Python> {
  const bar = part("loaded", HTMLProgressElement);
  const hypothesis = new LatePackage("hypothesis", build.addresses.hypothesis);
  const supplies = await fetchSupplies(build, text, (share) => (bar.value = share));
  bar.removeAttribute("value");
  fill(box("loading-text"), "Starting Python…");
  const python = await Python.start(
    supplies,
    kata.needs.includes("hypothesis") ? hypothesis : null,
  );
  box("loading").hidden = true;
  return python;
}

function cannotLoad(error: unknown): void {
  const reload = button("Reload", () => location.reload());
  box("loading").hidden = true;
  if (location.protocol === "file:") {
    notify("failed", "A browser loads Python only from a web server. Run: kata serve");
  } else notify("failed", `Python could not be loaded. ${messageOf(error)} `, reload);
}

async function main(): Promise<void> {
  box("loading").hidden = false;
  const text = await (await fetched(build.addresses.kata)).text();
  const kata = JSON.parse(text) as KataData;
  const python = loadPython(kata, text);
  python.catch(cannotLoad);
  await new Page(kata, python).openFirst();
}

main().catch(cannotLoad);
