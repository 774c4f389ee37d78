// Questions, in the browser's own modal dialogs, which keep the focus and close on Escape.

import { box, button, element, fill, part } from "./dom";
import type { Child } from "./dom";
import type { Choice, KataData, Settings } from "./protocol";
import * as storage from "./storage";
import type { Saved } from "./storage";

/** Whether it was closed by its form, and not cancelled. */
export function answered(id: string): Promise<boolean> {
  const dialog = part(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

export function confirmed(question: Child, action: string): Promise<boolean> {
  fill(box("question-text"), question);
  fill(box("question-yes"), action);
  return answered("question");
}

/** `fault` says what is wrong with an answer, if anything is. */
export async function askForText(
  action: string,
  label: string,
  start: string,
  fault: (text: string) => string,
): Promise<string | null> {
  const input = part("prompt-text", HTMLInputElement);
  const validate = () => input.setCustomValidity(fault(input.value.trim()));
  fill(box("prompt-label"), label);
  fill(box("prompt-yes"), action);
  input.value = start;
  input.oninput = validate;
  validate();
  return (await answered("prompt")) ? input.value.trim() : null;
}

export function namesIn(id: string): string[] {
  const names = part(id, HTMLInputElement).value.split(",");
  return names.map((name) => name.trim()).filter(Boolean);
}

// Beginning a practice

export async function askForSettings({ choices }: KataData): Promise<Settings | null> {
  const option = ({ value, label }: Choice) => element("option", { value }, label);
  fill(box("roles"), ...choices.roles.map((role, index) => tick("radio", role, index === 0)));
  fill(box("rules"), ...choices.rules.map((rule) => tick("checkbox", rule, false)));
  fill(box("at"), option({ value: "", label: "None" }), ...choices.steps.map(option));
  if (!(await answered("begin"))) return null;
  return {
    role: ticked("roles")[0],
    at: part("at", HTMLSelectElement).value || undefined,
    names: namesIn("names"),
    minutes: part("minutes", HTMLInputElement).valueAsNumber || undefined,
    rules: ticked("rules"),
  };
}

function tick(type: string, { value, label }: Choice, defaultChecked: boolean): HTMLElement {
  const input = element("input", { type, name: type, value, defaultChecked });
  return element("label", { className: "tick" }, input, label);
}

function ticked(id: string): string[] {
  const inputs = box(id).querySelectorAll<HTMLInputElement>("input:checked");
  return Array.from(inputs, ({ value }) => value);
}

// The saved practices

/** The one to go on with, or "new". */
export async function choosePractice(current: string): Promise<Saved | "new" | null> {
  const choice: { saved: Saved | null } = { saved: null };
  const draw = () => box("practice-list").replaceChildren(...storage.all().map(row));

  function open({ id }: Saved): void {
    choice.saved = storage.read(id);
    part("practices", HTMLDialogElement).close();
  }

  async function remove({ id, summary }: Saved): Promise<void> {
    if (await confirmed(`Delete this practice for good? ${summary}`, "Delete")) storage.remove(id);
    draw();
  }

  function row(saved: Saved): HTMLElement {
    const time = new Date(saved.time).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const facts = [time, saved.settings.names?.join(", "), saved.room && "in a room"];
    const about = element("span", { className: "note" }, facts.filter(Boolean).join(" · "));
    const actions =
      saved.id === current
        ? [element("span", { className: "note" }, "Open now")]
        : [button("Open", () => open(saved)), button("Delete", () => void remove(saved))];
    return element("li", {}, element("div", {}, saved.summary || "Just begun", about), ...actions);
  }

  draw();
  return (await answered("practices")) ? "new" : choice.saved;
}
