// The commands: a button for each that Python offers, and their keys.

import { confirmed } from "./dialogs";
import { box, element, fill } from "./dom";
import type { Offer } from "./protocol";
import type { Order, Session } from "./session";

export class Commands {
  constructor(
    private readonly session: Session,
    private readonly backToEditor: () => void,
  ) {
    addEventListener("click", (event) => this.click(event));
    addEventListener("keydown", (event) => this.pressWithControl(event));
    box("commands").onkeydown = (event) => this.pressLetter(event);
  }

  private get offers(): Offer[] {
    return this.session.view?.offers ?? [];
  }

  draw(): void {
    const focused = box("commands").querySelector<HTMLElement>(":focus")?.dataset.command;
    fill(box("commands"), ...this.offers.map(commandButton));
    fill(box("command-help"), ...this.offers.flatMap(helpRow));
    for (const each of box("commands").querySelectorAll("button")) {
      each.classList.toggle("working", this.session.orders.includes(commandOf(each)));
    }
    if (focused) this.focus(focused);
  }

  /** On the command with this name if it is offered, or else on the likeliest one. */
  focus(command = ""): void {
    const buttons = [...box("commands").querySelectorAll("button")];
    const named = buttons.find((each) => commandOf(each) === command);
    const suggested = buttons.find((each) => each.classList.contains("primary"));
    (named ?? suggested ?? buttons[0] ?? box("show-help")).focus();
  }

  private async give(order: Order): Promise<void> {
    const offer = this.offers.find(({ command }) => command === order);
    if (offer?.question && !(await confirmed(offer.question, offer.label))) return;
    this.session.order(order);
  }

  private click({ target, detail: clicks, pointerType }: PointerEvent): void {
    const pressed = target instanceof Element && target.closest<HTMLElement>("[data-command]");
    if (!pressed || clicks > 1) return;
    if (pointerType === "mouse") this.backToEditor();
    void this.give(commandOf(pressed));
  }

  /** A letter is a command only while the focus is on the commands, so typing never gives one. */
  private pressLetter(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const offer = this.offers.find(({ key }) => key === event.key);
    if (!offer && event.key !== "Escape") return;
    event.preventDefault();
    this.backToEditor();
    if (offer) void this.give(offer.command);
  }

  private pressWithControl(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    const suggested = this.offers.find((offer) => offer.is_suggested)?.command ?? "check";
    const order = ({ Enter: suggested, s: "run" } as Record<string, Order>)[event.key];
    if (!order) return;
    event.preventDefault();
    if (!event.repeat) void this.give(order);
  }
}

const commandOf = (button: HTMLElement) => button.dataset.command as Order;

function commandButton({ command, label, key, help, is_suggested }: Offer): HTMLElement {
  const className = is_suggested ? "primary" : "quiet";
  const letter = element("kbd", { ariaHidden: "true" }, key);
  const made = element("button", { type: "button", className, title: help }, label, letter);
  made.dataset.command = command;
  made.ariaKeyShortcuts = is_suggested ? `${key} Control+Enter` : key;
  return made;
}

const helpRow = ({ label, key, help }: Offer) => [
  element("dt", {}, element("kbd", {}, key), " ", label),
  element("dd", {}, help),
];
