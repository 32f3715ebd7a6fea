// Suggests keywords, fields, names and the corpus's own values.

import { make } from "./dom.js";

const MOST = 40;
const TYPED = /[\p{L}\p{M}\p{N}_:@-]*$/u;
const BARE = /^[\p{L}\p{M}\p{N}_\u200c\u200d-]+(:[\p{L}\p{M}\p{N}_-]+)*$/u;

const NAME = String.raw`[\p{L}\p{N}_-]+`;
/** A field and its operator, with any values that are there already. */
const BEFORE_VALUE = /("[^"]*"|[\w.:]+(?:\[\w+\])?)\s*(?:!?[=~]|[+-]=)(?:[^,[\]]*\|)?\s*$/;
/** The opening of a bracket that holds comments, and the word before it. */
const COMMENT_BRACKET = new RegExp(String.raw`(?:^|[;{}])\s*(?:(?:no|change)\s+)?(sentence|document|split\s+phrase\s+${NAME})\s*\[(?:[^\]]|\]\s*or\s*\[)*$`, "imu");

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const quoted = (text) => BARE.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&").replace(/[{}]/g, "$&$&")}"`;
const listed = (words, about) => (Array.isArray(words) ? words : words.split(" ")).map((text) => ({ text, about }));

export class Completion {
  /** From the last text that could be read. */
  outline = { lists: [], templates: [], rules: [] };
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

  /** The values of a word's field or, with a subject, of a comment of the "sentence" or the "document". */
  #valuesOf(field, subject) {
    const table = subject ? this.vocabulary.comments[subject] : this.vocabulary.values, key = `${subject} ${field}`;
    if (!this.#values.has(key)) {
      const known = Object.hasOwn(table, field) ? table[field] : [];
      this.#values.set(key, known.map(([text, count]) => ({ text: quoted(text), about: count ? count.toLocaleString("en") : "UD" })));
    }
    return this.#values.get(key);
  }

  /** Those that the lines and actions of a rule have given so far. */
  #namesIn(rule) {
    const { prefixes, relations, reserved } = this.vocabulary.keywords;
    const start = String.raw`(?:^|[;{])\s*(?:(?:${prefixes.join("|")})\s+)*(?:${relations.join("|")}|add|split)[ \t]+`;
    const given = rule.matchAll(new RegExp(String.raw`${start}(?!(?:first|last)\s+in\s|within\s+\d)(${NAME})`, "gimu"));
    return [...new Set([...given].map((found) => found[1]))].filter((name) => !reserved.includes(name.toLowerCase()));
  }

  #candidates(lead, blocks, typed, above) {
    const rule = above.split(/^\s*(?:replace\s+)?(?:rule|template)\s/im).at(-1), names = this.#namesIn(rule);
    if (typed.startsWith("@")) return listed(this.outline.lists.map((name) => `@${name}`), "list");
    if (blocks.endsWith("meta-bracket")) return this.#inBracket(lead, rule, names);
    if (blocks) return [];
    const line = lead.split(/[;{}]/).at(-1).trim().toLowerCase();
    const code = above.replace(/"(?:\\.|[^"\\\n])*"|#.*/g, ""), { keywords } = this.vocabulary;
    if (!line) return listed(code.split("{").length > code.split("}").length ? keywords.inRule : keywords.inFile, "keyword");
    return this.#inStatement(line) ?? this.#inLine(line, names);
  }

  #inBracket(lead, rule, names) {
    const { values, comments } = this.vocabulary, isFree = (subject) => subject && !names.includes(subject);
    const keysOf = (subject) => listed(Object.keys(comments[subject]).map(quoted), "comment");
    const copied = lead.match(/\b(sentence|document)\.$/)?.[1];
    if (isFree(copied)) return keysOf(copied);
    const opener = rule.match(COMMENT_BRACKET)?.[1].toLowerCase().replace(/^split.*/, "sentence");
    const subject = isFree(opener) ? opener : undefined, field = lead.match(BEFORE_VALUE)?.[1].replaceAll('"', "");
    if (field) return field === "head" && !subject ? listed(names, "name") : this.#valuesOf(field, subject);
    if (subject && !lead.endsWith(".")) return keysOf(subject);
    const prefix = lead.match(/\b(?:misc|column)\.$/)?.[0] ?? "";
    return listed(Object.keys(values).filter((f) => f.startsWith(prefix)).map((f) => f.slice(prefix.length)), "field");
  }

  /** What follows the start of a line that is not about words, or else nothing. */
  #inStatement(line) {
    const { outline, vocabulary } = this;
    if (/^(match|yields|replace\s+template)$/.test(line)) return listed(outline.templates, "template");
    if (/^(skip(\s.*,)?|replace\s+rule|rule\s.*\s(before|after))$/.test(line)) return listed(outline.rules.map((rule) => rule.name), "rule");
    if (/^(replace\s+)?(words|table)$/.test(line)) return listed(outline.lists, "list");
    if (line === "replace") return listed(vocabulary.keywords.replaceable, "keyword");
    if (line === "promise") return listed(vocabulary.promises, "promise");
    if (/^(rule|template|wals|promise|words|table|skip|replace|import|chance)\s/.test(line)) return [];
  }

  #inLine(line, given) {
    const { keywords } = this.vocabulary, names = listed(given, "name");
    const words = line.replace(/\[.*\]/, " [] ").split(/[\s,]+/).filter(Boolean), last = words.at(-1);
    const rest = words.slice(words.findIndex((word) => !keywords.prefixes.includes(word)));
    const offer = (choices) => listed(choices, "keyword");
    if (words.every((word) => keywords.prefixes.includes(word))) {
      return offer([...keywords.relations, ...({ maybe: ["nearest"], no: ["sentence", "document"] }[line] ?? [])]);
    }
    if (/\s(first|last)\s+in$/.test(line)) return offer("phrase sentence");
    if (/\swithin\s+\d+$/.test(line)) return offer("before after");
    if (/^(join|token)\s[^[]*,$/.test(line)) return names;
    if (keywords.beforeSentence.includes(line)) return [...names, ...offer(line === "delete" ? "phrase sentence" : "sentence")];
    if (line === "token") return names;
    // Right after the line's own keyword, or after a clause's, these two are the names of words.
    if (/^(first|last)$/.test(last) && rest.length > 2 && !keywords.beforeName.includes(words.at(-2))) return offer("in");
    if (keywords.beforeName.includes(last)) return [...names, ...offer("phrase")];
    return rest.length > 1 ? offer(keywords.clauses) : [];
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
