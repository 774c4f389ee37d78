// The editor: CodeMirror, with a history for each file, and failures marked on their lines.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import type { ChangeSpec, Extension, Text } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter } from "@codemirror/view";
import { highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { DecorationSet } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface Mark {
  line: number;
  colour: string;
  message: string;
}

/** The same colours as base.css gives to the site's listings. */
const COLOURS = language.HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--plum)" },
  { tag: [tags.string, tags.escape], color: "var(--teal)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--amber)" },
  { tag: tags.comment, color: "var(--faint)" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    color: "var(--blue)",
    fontWeight: "600",
  },
]);

const notTyped = Annotation.define<true>();
const setMarks = StateEffect.define<Mark[]>();

/** A mark moves with its line while the learner types. */
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, changes, newDoc }) {
    const given = effects.find((effect) => effect.is(setMarks));
    return given ? decorations(given.value, newDoc) : old.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function decorations(given: Mark[], text: Text): DecorationSet {
  const ranges = given.map(({ line, colour, message }) => {
    const attributes = { class: `marked ${colour}`, "data-message": message };
    return Decoration.line({ attributes }).range(startOf(line, text));
  });
  return Decoration.set(ranges, true);
}

const startOf = (line: number, text: Text) =>
  text.line(Math.max(1, Math.min(line, text.lines))).from;

/** The smallest one replacement, so that the cursor stays where the text has not changed. */
function replacement(old: string, text: string): ChangeSpec & { from: number } {
  const most = Math.min(old.length, text.length);
  let [from, kept] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (from + kept < most && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

export class Editor {
  private readonly view: EditorView;
  private readonly states = new Map<string, EditorState>();
  private practice = "";
  private path = "";
  private isJustOpened = false;

  constructor(
    parent: HTMLElement,
    private readonly onTyped: (path: string, text: string) => void,
    private readonly onEscape: () => void,
  ) {
    this.view = new EditorView({ parent });
  }

  show(practice: string, path: string, text: string): void {
    if (practice !== this.practice || path !== this.path) {
      if (practice === this.practice) this.states.set(this.path, this.view.state);
      else this.states.clear();
      [this.practice, this.path] = [practice, path];
      const extensions = this.extensions(path);
      this.view.setState(this.states.get(path) ?? EditorState.create({ doc: text, extensions }));
      this.isJustOpened = true;
    }
    const { state } = this.view;
    const [old, wanted] = [state.doc.toString(), state.toText(text).toString()];
    if (old !== wanted) {
      this.view.dispatch({ changes: replacement(old, wanted), annotations: notTyped.of(true) });
    }
  }

  /** A file that has just been opened scrolls to its first mark, or else to its cursor. */
  mark(given: Mark[]): void {
    const { doc, selection } = this.view.state;
    const place = given[0] ? startOf(given[0].line, doc) : selection.main.head;
    const scroll = this.isJustOpened ? [EditorView.scrollIntoView(place, { yMargin: 60 })] : [];
    this.view.dispatch({ effects: [setMarks.of(given), ...scroll] });
    this.isJustOpened = false;
  }

  goTo(line: number): void {
    const anchor = startOf(line, this.view.state.doc);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, effects });
    this.focus();
  }

  focus(): void {
    this.view.focus();
  }

  private extensions(path: string): Extension {
    const leave = () => {
      this.onEscape();
      return true;
    };
    return [
      path.endsWith(".py") ? python() : [],
      language.syntaxHighlighting(COLOURS),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      closeBrackets(),
      history(),
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      placeholder("This file is empty. Type here."),
      marks,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": path, "aria-describedby": "editor-help" }),
      keymap.of([
        ...searchKeymap,
        { key: "Escape", run: leave },
        { key: "Mod-Enter", run: () => true }, // The page's own key.
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        indentWithTab,
      ]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const isTyped = docChanged && !transactions.some((each) => each.annotation(notTyped));
        // A listener may not start another update, and drawing the page does.
        if (isTyped) queueMicrotask(() => this.onTyped(path, state.doc.toString()));
      }),
    ];
  }
}
