// The project's files: a tab for each, the open one in the editor, and new, rename and delete.

import { askForText, confirmed } from "./dialogs";
import { box, element, fill, spoken } from "./dom";
import { Editor } from "./editor";
import type { Mark } from "./editor";
import type { Files, Place, View } from "./protocol";
import type { Session } from "./session";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export class Workbench {
  readonly editor: Editor;
  /** What the marks in the editor were made from. */
  private marked = "";
  /** The path that was open when the tabs were last drawn. */
  private drawn = "";

  constructor(
    private readonly session: Session,
    onEscape: () => void,
  ) {
    const typed = (path: string, text: string) => session.edit({ ...this.files, [path]: text });
    this.editor = new Editor(box("editor"), typed, onEscape);
    box("tabs").onkeydown = (event) => this.stepThroughTabs(event);
    box("new-file").onclick = () => void this.create();
    box("rename-file").onclick = () => void this.rename();
    box("delete-file").onclick = () => void this.delete();
  }

  private get files(): Files {
    return this.session.saved.files;
  }

  private get open(): string {
    return this.session.saved.open;
  }

  private get text(): string {
    return (Object.hasOwn(this.files, this.open) && this.files[this.open]) || "";
  }

  private get paths(): string[] {
    return Object.keys({ ...this.files, [this.open]: "" }).sort();
  }

  draw(): void {
    const { saved, view } = this.session;
    box("files").hidden = this.open === "";
    fill(box("tabs"), ...this.paths.map((path) => this.tab(path, marksIn(path, view)[0])));
    fill(box("path"), this.open);
    if (this.open !== this.drawn) this.scrollToOpenTab();
    this.drawn = this.open;
    this.editor.show(saved.id, this.open, this.text);
    const marks = marksIn(this.open, view);
    const marked = JSON.stringify([saved.id, this.open, marks]);
    if (saved.isJudged || marked !== this.marked) this.editor.mark(marks);
    this.marked = marked;
  }

  goTo({ path, line }: Place): void {
    if (!Object.hasOwn(this.files, path)) return;
    this.session.show(path);
    this.editor.goTo(line);
  }

  private tab(path: string, mark: Mark | undefined): HTMLElement {
    const isOpen = path === this.open;
    const name = path.slice(path.lastIndexOf("/") + 1);
    const isShared = this.paths.some((other) => other !== path && other.endsWith(`/${name}`));
    const folder = path.slice(0, -name.length);
    const tab = element(
      "button",
      { type: "button", role: "tab", title: path, tabIndex: isOpen ? 0 : -1 },
      isShared ? folder : spoken(folder),
      name,
      mark ? element("i", { className: `bead ${mark.colour}` }, spoken(", has a mark")) : null,
    );
    tab.ariaSelected = String(isOpen);
    tab.onclick = ({ detail }) => {
      this.session.show(path);
      if (detail === 0 || matchMedia("(hover: hover)").matches) this.editor.focus();
    };
    return tab;
  }

  private stepThroughTabs(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const { paths } = this;
    this.session.show(paths.at((paths.indexOf(this.open) + step) % paths.length) ?? this.open);
    openTab()?.focus();
  }

  private scrollToOpenTab(): void {
    const [tabs, tab] = [box("tabs"), openTab()];
    if (tab) tabs.scrollLeft = tab.offsetLeft - (tabs.clientWidth - tab.offsetWidth) / 2;
  }

  private async create(): Promise<void> {
    const folder = this.open.slice(0, this.open.lastIndexOf("/") + 1);
    const path = await this.askForPath("New file", folder);
    if (path) this.change({ ...this.files, [path]: "" }, path);
  }

  private async rename(): Promise<void> {
    const path = await this.askForPath("Rename", this.open);
    if (path) this.change({ ...without(this.files, this.open), [path]: this.text }, path);
  }

  private async delete(): Promise<void> {
    const path = this.open;
    if (!(await confirmed(`Delete ${path}?`, "Delete"))) return;
    const rest = without(this.files, path);
    this.change(rest, Object.keys(rest)[0] ?? path);
  }

  private change(files: Files, open: string): void {
    this.session.edit(files, open);
    this.editor.focus();
  }

  private askForPath(action: string, start: string): Promise<string | null> {
    return askForText(action, "The file's path", start, (path) => {
      if (path.endsWith("/")) return "Add a name, such as cards.py.";
      return Object.hasOwn(this.files, path) ? "There is such a file already." : "";
    });
  }
}

const openTab = () => box("tabs").querySelector<HTMLElement>("[aria-selected=true]");

const without = (files: Files, path: string): Files =>
  Object.fromEntries(Object.entries(files).filter(([each]) => each !== path));

/** One for a line: its first failure. */
function marksIn(path: string, view: Pick<View, "verdict"> | null): Mark[] {
  if (!view) return [];
  const { colour, failures } = view.verdict;
  const marks = failures.flatMap(({ place, message }) =>
    place?.path === path ? { line: place.line, colour, message: message.split("\n")[0] ?? "" } : [],
  );
  return marks.filter((mark) => mark === marks.find(({ line }) => line === mark.line));
}
