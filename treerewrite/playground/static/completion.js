// Suggests keywords, fields, names and the corpus's own values.

import { make } from "./dom.js";

const MOST = 40;
const TYPED = /[\p{L}\p{M}\p{N}_:@-]*$/u;
const BARE = /^[\p{L}\p{M}\p{N}_\u200c\u200d-]+(:[\p{L}\p{M}\p{N}_-]+)*$/u;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const quoted = (text) => BARE.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&").replace(/[{}]/g, "$&$&")}"`;
const listed = (words, about) => (Array.isArray(words) ? words : words.split(" ")).map((text) => ({ text, about }));

export class Completion {
  /** From the last text that could be read. */
  outline = { lists: [], templates: [] };
  #items = [];
  #chosen = 0;
  #values = new Map();

  constructor(editor, list, vocabulary) {
    Object.assign(this, { editor, list, vocabulary });
    editor.addEventListener("change", ({ detail: typed }) => typed ? this.#open(false) : this.#show([]));
    for (const kind of ["blur", "pointerdown", "wheel"]) editor.root.addEventListener(kind, () => this.#show([]), { passive: true });
    editor.root.addEventListener("keydown", (event) => event.isComposing || this.#key(event));
    list.addEventListener("pointerdown", (event) => event.preventDefault());
  }

  #valuesOf(field) {
    if (!this.#values.has(field)) {
      const known = Object.hasOwn(this.vocabulary.values, field) ? this.vocabulary.values[field] : [];
      this.#values.set(field, known.map(([text, count]) => ({ text: quoted(text), about: count ? count.toLocaleString("en") : "UD" })));
    }
    return this.#values.get(field);
  }

  #candidates(lead, blocks, typed, above) {
    const rule = above.split(/^\s*(?:rule|template)\s/im).at(-1);
    const { keywords } = this.vocabulary, naming = [...keywords.relations, "add"].join("|");
    const given = rule.matchAll(new RegExp(String.raw`(?:^|[;{])\s*(?:(?:maybe|every)\s+)?(?:${naming})[ \t]+([\p{L}\p{N}_-]+)`, "gimu"));
    const names = listed([...new Set([...given].map((found) => found[1]))], "name");
    if (typed.startsWith("@")) return listed(this.outline.lists.map((name) => `@${name}`), "list");
    if (blocks.endsWith("meta-bracket")) {
      const fields = Object.keys(this.vocabulary.values), field = lead.match(/([\w.]+(?:\[\w+\])?)\s*!?[=~](?:[^,[\]]*\|)?\s*$/)?.[1];
      if (field) return field === "head" ? names : this.#valuesOf(field);
      if (lead.endsWith("misc.")) return listed(fields.filter((f) => f.startsWith("misc.")).map((f) => f.slice(5)), "field");
      return listed(fields, "field");
    }
    if (blocks) return [];
    const line = lead.split(/[;{}]/).at(-1).trim().toLowerCase();
    const code = above.replace(/"(?:\\.|[^"\\\n])*"|#.*/g, "");
    if (!line) return listed(code.split("{").length > code.split("}").length ? keywords.inRule : keywords.inFile, "keyword");
    if (keywords.prefixes.includes(line)) return listed(keywords.relations, "keyword");
    if (/^(match|yields)$/.test(line)) return listed(this.outline.templates, "template");
    if (line === "promise") return listed(this.vocabulary.promises, "promise");
    if (keywords.beforeName.includes(line.split(/[\s,]+/).at(-1))) return [...names, ...listed("phrase", "keyword")];
    return /\]|^move|^\S+\s+\S+\s*$/.test(line) && !/^(rule|wals|promise|words|table|no|maybe|every)\b[^\]]*$/.test(line) ? listed(keywords.clauses, "keyword") : [];
  }

  #open(asked) {
    const [at] = this.editor.selection, { lead, blocks, kind } = this.editor.context(at);
    const typed = lead.match(TYPED)[0], before = lead.slice(0, lead.length - typed.length);
    const quiet = kind.startsWith("comment") || lead.replace(/\\./g, "").split('"').length % 2 === 0 || /[=~|]\/[^/]*$/.test(lead);
    if (quiet || !(asked || typed || /[=~|[]$/.test(lead))) return this.#show([]);
    const all = this.#candidates(before, blocks, typed, this.editor.text.slice(0, at - typed.length)), start = plain(typed);
    const items = all.filter((item) => (item.key ??= plain(item.text.replace(/^"/, ""))).startsWith(start));
    const exact = items.find((item) => item.text === typed);
    this.from = at - typed.length;
    this.#show(exact && items.length === 1 ? [] : [...new Set([exact ?? [], items].flat())].slice(0, MOST));
  }

  #show(items, chosen = 0) {
    [this.#items, this.#chosen] = [items, chosen];
    const { list, editor: { root } } = this;
    list.hidden = !items.length;
    if (!items.length) return root.removeAttribute("aria-activedescendant");
    list.replaceChildren(...items.map((item, n) => make(
      "li", { id: `choice-${n}`, role: "option", ariaSelected: n === chosen, onclick: () => this.#accept(item) },
      make("bdi", {}, item.text), make("small", {}, item.about),
    )));
    root.setAttribute("aria-activedescendant", `choice-${chosen}`);
    const caret = getSelection().getRangeAt(0), box = caret.getClientRects()[0] ?? caret.startContainer.getBoundingClientRect?.();
    const below = box.bottom + list.offsetHeight < innerHeight;
    list.style.left = `${Math.max(0, Math.min(box.left - 12, innerWidth - list.offsetWidth))}px`;
    list.style.top = `${below ? box.bottom + 4 : box.top - list.offsetHeight - 4}px`;
    list.children[chosen].scrollIntoView({ block: "nearest" });
  }

  #accept(item) {
    this.editor.replace(this.from, this.editor.selection[1], item.text);
  }

  #key(event) {
    const items = this.#items, item = items[this.#chosen], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const whole = item?.text === this.editor.text.slice(this.from, this.editor.selection[1]);
    if (event.key === " " && event.ctrlKey) this.#open(true);
    else if (!item) return;
    else if (step) this.#show(items, (this.#chosen + step + items.length) % items.length);
    else if (event.key === "Tab" || (event.key === "Enter" && !whole)) this.#accept(item);
    else if (/^(Escape|Arrow|Home|End|Page)/.test(event.key)) return this.#show([]);
    else return;
    event.preventDefault();
  }
}
