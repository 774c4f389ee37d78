// Finding and making elements. A string that is given as a child is always text.

export type Child = Node | string | null;

/** An element of templates/play.html. */
export function part<T extends Element>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}.`);
  return found;
}

export const box = (id: string) => part(id, HTMLElement);

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null));
  return made;
}

export function button(label: Child, onclick: () => void, className = "quiet"): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

/** Words for a screen reader only. */
export const spoken = (words: string) => element("span", { className: "spoken" }, words);

/** Only for the HTML that our Python makes, in which the learner's text is escaped. */
export const fromPython = (innerHTML: string, className = "") =>
  element("div", { innerHTML, className });

const filledWith = new WeakMap<Element, string>();

/** Leaves alone what has not changed, so that focus, scrolling and a screen reader stay still. */
export function fill(parent: Element, ...children: Child[]): void {
  const filling = element("div", {}, ...children);
  if (filledWith.get(parent) === filling.innerHTML) return;
  filledWith.set(parent, filling.innerHTML);
  parent.replaceChildren(...filling.childNodes);
}

/** Shows a notice above the practice, in place of the last one on the same subject. */
export function notify(subject: string, ...content: Child[]): void {
  const id = `notice-${subject}`;
  const shown = document.getElementById(id);
  const notice = shown ?? element("div", { id, className: "notice" });
  const close = button("×", () => notice.remove(), "quiet close");
  close.ariaLabel = "Close this notice";
  fill(notice, element("div", {}, ...content), close);
  if (!shown) box("notices").append(notice);
}

export function withdraw(subject: string): void {
  document.getElementById(`notice-${subject}`)?.remove();
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);
