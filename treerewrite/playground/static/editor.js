// A code editor on a contenteditable element. A textarea cannot keep right-to-left words apart.
// The text is the truth: each edit is taken from the browser, made to the text, and then drawn.

import { nodesOf } from "./highlighting.js";

const INDENT = "  ";
const UNDO_PAUSE = 800;

/** How many items two sequences share at their starts, and then at their ends. */
function sharedEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let start = 0, end = 0;
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [start, end];
}

/** Sends "change" after each edit; its `detail` says whether that was typed. */
export class Editor extends EventTarget {
  text = "";
  #lines = [];
  #undone = [];
  #history = [];
  #typedAt = 0;
  #composing = null;
  #selection = [0, 0];

  constructor(root, highlighter, text) {
    super();
    Object.assign(this, { root, highlighter });
    this.#take(text);
    root.addEventListener("beforeinput", (event) => this.#input(event));
    root.addEventListener("keydown", (event) => this.#key(event));
    root.addEventListener("dragstart", (event) => event.preventDefault());
    root.addEventListener("compositionstart", () => { this.#composing = this.selection; });
    root.addEventListener("compositionend", (event) => {
      const [from, to] = this.#composing;
      this.#composing = null;
      root.replaceChildren(...this.#lines.map((line) => Object.assign(line, { key: null }).element));
      this.replace(from, to, event.data, true);
    });
    for (const kind of ["copy", "cut"]) root.addEventListener(kind, (event) => {
      event.preventDefault();
      const [from, to] = this.selection;
      if (from === to) return;
      event.clipboardData.setData("text/plain", this.text.slice(from, to));
      if (kind === "cut") this.replace(from, to, "");
    });
  }

  /** The start and end of the selection, as offsets in the text. */
  get selection() {
    const chosen = getSelection(), range = chosen.rangeCount && chosen.getRangeAt(0);
    if (range && !this.#composing && this.root.contains(range.commonAncestorContainer)) this.#selection = this.#span(range);
    return this.#selection;
  }

  select(from, to = from) {
    this.root.focus({ preventScroll: true });
    this.#selection = [from, to];
    getSelection().setBaseAndExtent(...this.#point(from), ...this.#point(to));
    this.#lines[this.lineAt(to)].element.scrollIntoView({ block: "nearest" });
  }

  /** Lines and columns count from 0. */
  goTo(line, column = 0) {
    const found = this.#lines[Math.min(line, this.#lines.length - 1)];
    this.select(found.start + Math.min(column, found.text.length));
    found.element.scrollIntoView({ block: "center" });
  }

  lineAt(offset) {
    return this.#lines.findLastIndex((line) => line.start <= offset);
  }

  /** The line up to an offset, the blocks that are open there, and the class of its last character. */
  context(offset) {
    const line = this.#lines[this.lineAt(offset)], lead = line.text.slice(0, offset - line.start);
    const { classes, state } = this.highlighter.line(lead, line.before);
    return { lead, blocks: state.key, kind: classes.at(-1) ?? "" };
  }

  replace(from, to, inserted, typed = false) {
    inserted = inserted.replace(/\r\n?/g, "\n");
    if (!typed || performance.now() - this.#typedAt > UNDO_PAUSE) {
      this.#history.push([this.text, typed ? [from, to] : this.selection]);
    }
    if (this.#history.length > 500) this.#history.shift();
    this.#typedAt = typed ? performance.now() : 0;
    this.#undone = [];
    this.#change(this.text.slice(0, from) + inserted + this.text.slice(to), [from + inserted.length], typed);
  }

  /** Take another text, as one edit that can be undone. */
  become(text) {
    const [start, end] = sharedEnds(this.text, text);
    if (text !== this.text) this.replace(start, this.text.length - end, text.slice(start, text.length - end));
  }

  /** Underline problems, and write notes at the ends of lines. Both stay with their lines through edits. */
  annotate(problems, notes) {
    for (const line of this.#lines) Object.assign(line, { marks: [], note: undefined });
    for (const { line, ...mark } of problems) this.#lines[line]?.marks.push(mark);
    for (const { line, ...note } of notes) if (this.#lines[line]) this.#lines[line].note = note;
    if (this.#composing) return;
    const chosen = getSelection(), kept = document.activeElement === this.root && this.root.contains(chosen.anchorNode)
      && [this.#offset(chosen.anchorNode, chosen.anchorOffset), this.#offset(chosen.focusNode, chosen.focusOffset)];
    if (this.#draw() && kept) chosen.setBaseAndExtent(...this.#point(kept[0]), ...this.#point(kept[1]));
  }

  #change(text, selection, typed) {
    this.#take(text);
    this.select(...selection);
    this.dispatchEvent(new CustomEvent("change", { detail: typed }));
  }

  #take(text) {
    const texts = text.split("\n"), old = this.#lines;
    const [start, end] = sharedEnds(old.map((line) => line.text), texts);
    const fresh = texts.slice(start, texts.length - end).map((text) => ({ text, marks: [], element: document.createElement("div") }));
    for (const line of old.slice(start, old.length - end)) line.element.remove();
    const following = end ? old.at(-end).element : null;
    for (const line of fresh) this.root.insertBefore(line.element, following);
    this.#lines = [...old.slice(0, start), ...fresh, ...old.slice(old.length - end)];
    this.text = text;
    this.#draw();
  }

  /** Draws the lines that need it, and says whether any did. */
  #draw() {
    let state = this.highlighter.start, start = 0, drawn = false;
    for (const line of this.#lines) {
      const key = state.key + (line.marks.length ? JSON.stringify(line.marks) : "");
      if (key !== line.key) {
        const coloured = this.highlighter.line(line.text, state);
        Object.assign(line, { key, before: state, after: coloured.state });
        line.element.replaceChildren(...nodesOf(line.text, coloured.classes, line.marks));
        line.element.className = line.marks[0]?.severity ?? "";
        drawn = true;
      }
      const data = line.element.dataset;
      if (line.note) Object.assign(data, line.note);
      else if (data.note) delete data.note;
      [line.start, start, state] = [start, start + line.text.length + 1, line.after];
    }
    return drawn;
  }

  #offset(node, offset) {
    if (node === this.root) return this.#lines[offset]?.start ?? this.text.length;
    const line = this.#lines.find(({ element }) => element.contains(node)), lead = new Range();
    lead.setStart(line.element, 0);
    lead.setEnd(node, offset);
    return line.start + lead.toString().length;
  }

  #span(range) {
    return [this.#offset(range.startContainer, range.startOffset), this.#offset(range.endContainer, range.endOffset)];
  }

  #point(offset) {
    const line = this.#lines[this.lineAt(offset)], texts = document.createTreeWalker(line.element, NodeFilter.SHOW_TEXT);
    for (let left = offset - line.start; texts.nextNode(); left -= texts.currentNode.length) {
      if (left <= texts.currentNode.length) return [texts.currentNode, left];
    }
    return [line.element, 0];
  }

  #input(event) {
    if (this.#composing) return;
    event.preventDefault();
    const kind = event.inputType, [target] = event.getTargetRanges();
    const [from, to] = target ? this.#span(target) : this.selection;
    const { lead } = this.context(from);
    if (kind.startsWith("history")) {
      this.#travel(kind === "historyUndo");
    } else if (kind.startsWith("delete")) {
      if (from < to) this.replace(from, to, "", to - from < 3);
    } else if (kind === "insertParagraph" || kind === "insertLineBreak") {
      this.replace(from, to, "\n" + lead.match(/^\s*/)[0] + (/\{\s*$/.test(lead) ? INDENT : ""));
    } else if (event.data === "}" && /^\s+$/.test(lead) && lead.endsWith(INDENT)) {
      this.replace(from - INDENT.length, to, "}", true);
    } else if (kind.startsWith("insert")) {
      const text = event.data ?? event.dataTransfer?.getData("text/plain");
      if (text) this.replace(from, to, text, kind === "insertText" && text.length < 3);
    }
  }

  #key(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    // On an Arabic or Russian keyboard, shortcuts go by the place of the key.
    const key = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    if (key === "z" || key === "y") this.#travel(key === "z" && !event.shiftKey);
    else if (key === "/") this.#eachLine((all) => /^\s*[^#\s]/m.test(all) ? [/^([ \t]*)(?=\S)/gm, "$1# "] : [/^([ \t]*)# ?/gm, "$1"]);
    else if (key === "]") this.#eachLine(() => [/^(?=.)/gm, INDENT]);
    else if (key === "[") this.#eachLine(() => [/^ {1,2}/gm, ""]);
    else return;
    event.preventDefault();
  }

  #eachLine(substitution) {
    const [from, to] = this.selection;
    const first = this.#lines[this.lineAt(from)], last = this.#lines[this.lineAt(Math.max(from, to - 1))];
    const old = this.text.slice(first.start, last.start + last.text.length), text = old.replace(...substitution(old));
    this.replace(first.start, first.start + old.length, text);
    if (from < to) this.select(first.start, first.start + text.length);
  }

  #travel(back) {
    const [from, to] = back ? [this.#history, this.#undone] : [this.#undone, this.#history];
    if (!from.length) return;
    to.push([this.text, this.selection]);
    this.#typedAt = 0;
    this.#change(...from.pop(), false);
  }
}
