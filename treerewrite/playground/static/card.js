// One sentence: its diagrams, its steps, why a rule did not fire, and the ways to make rules from it.

import { amount, button, download, make, reporting } from "./dom.js";
import { isolated } from "./highlighting.js";

/** Diagrams come as markup from the server, which escapes all text in them. */
function drawn(markup) {
  return make("div", { innerHTML: markup }).firstChild ?? "";
}

function downloadDiagrams(trees, name) {
  const whole = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  let width = 0, height = 0;
  for (const diagram of trees.querySelectorAll("svg")) {
    whole.appendChild(diagram.cloneNode(true)).setAttribute("y", height);
    width = Math.max(width, diagram.width.baseVal.value);
    height += diagram.height.baseVal.value;
  }
  for (const [key, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) whole.setAttribute(key, value);
  download(`${name}.svg`, new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" }));
}

/** `app` can `ask` about the rules as they were drawn, `edit` them, and `goTo` a place in them. */
export class Card {
  constructor(app, data, rule, open) {
    Object.assign(this, { app, data, rule, open });
    this.trees = drawn(data.trees);
    this.picks = make("div", { className: "picks", hidden: true });
    this.details = make("div", { className: "details", hidden: true });
    this.title = button(make("bdi", {}, data.text), () => this.#toggle(), {
      className: "sentence", ariaExpanded: false, title: "Step through the rewrites, or ask why a rule did not fire",
    });
    const chips = Object.entries(data.counts).map(([name, n]) => make("span", { className: "chip" }, name, n > 1 && ` ×${n}`));
    const [from, to] = data.distance ?? [];
    this.element = make(
      "article", { className: "card" },
      make("header", {}, this.title, make("bdi", { className: "faint id" }, data.name), chips,
        from !== to && make("span", { className: `id ${to < from ? "added" : "deleted"}` }, `distance ${from} → ${to}`),
        make("span", { className: "tools" }, this.#keepers(rule),
          button("SVG", () => downloadDiagrams(this.trees, data.name), { title: "Download the diagram" }))),
      data.error && make("p", { className: "problem" }, data.error),
      this.trees, this.picks, this.details,
    );
    this.trees.querySelectorAll("svg").forEach((diagram, side) => this.#letPick(diagram, Boolean(side)));
    if (open.has(data.number)) this.#inspect();
  }

  #about(more) {
    return { sentence: this.data.number, rule: this.rule, ...more };
  }

  #keepers(rule) {
    return [false, true].map((counter) => button(
      counter ? "+ Counterexample" : "+ Example",
      () => this.app.edit("keep", this.#about({ rule, counter })),
      { title: `Keep this sentence in the rule file, as one that must ${counter ? "not match" : "match and turn out like this"}` },
    ));
  }

  #letPick(diagram, after) {
    const words = [...diagram.querySelectorAll(".word")];
    const pick = (word) => {
      word.ariaPressed = word.ariaPressed !== "true";
      for (const other of this.trees.querySelectorAll(".word")) if (!words.includes(other)) other.ariaPressed = false;
      const picked = words.filter((each) => each.ariaPressed === "true").map((each) => Number(each.dataset.word));
      this.picks.hidden = !picked.length;
      this.picks.replaceChildren(
        button(`Start a rule from ${amount(picked.length, "word")}`, () => this.app.edit("start", this.#about({ words: picked, after })), { className: "primary" }),
        make("span", { className: "faint" }, "Pick a word and some of its dependents."),
      );
    };
    words.forEach((word, n) => Object.assign(word, {
      role: "button", ariaPressed: false, tabIndex: n ? -1 : 0,
      onclick: () => pick(word),
      onkeydown: (event) => {
        const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key] * (this.trees.dir === "rtl" ? -1 : 1);
        if (step) words[n + step]?.focus();
        else if (event.key === "Enter" || event.key === " ") pick(word);
        else return;
        event.preventDefault();
      },
    }));
  }

  #toggle() {
    if (this.open.delete(this.data.number)) [this.details.hidden, this.title.ariaExpanded] = [true, false];
    else (this.open.set(this.data.number, null), this.#inspect());
  }

  #inspect = reporting(async () => {
    const first = await this.app.ask("step", { sentence: this.data.number, step: 0 });
    const steps = make("div", {}), answer = make("div", { className: "answer", ariaLive: "polite" });
    const ask = reporting(async (rule) => {
      this.open.set(this.data.number, rule);
      const why = await this.app.ask("why", this.#about({ rule }));
      answer.replaceChildren(
        make("p", {}, make("strong", {}, `Why ${rule} did not fire`), make("span", { className: "tools" }, this.#keepers(rule))),
        ...why.reasons.map((reason) => make("p", {}, this.#link(reason.at), make("span", {}, isolated(reason.message)))),
        drawn(why.trees),
      );
    });
    const idle = first.idle.map((rule) => button(rule, () => ask(rule), { className: "chip", ariaLabel: `Why not ${rule}?` }));
    this.details.replaceChildren(make("div", {}, steps, idle.length && make("p", {}, make("strong", {}, "Why not"), idle), answer));
    [this.details.hidden, this.title.ariaExpanded] = [false, true];
    this.#showSteps(steps, first);
    const asked = this.open.get(this.data.number) ?? this.rule;
    if (first.idle.includes(asked)) await ask(asked);
  });

  #showSteps(into, first) {
    if (!first.steps) return into.append(make("p", { className: "faint" }, "No rule matches this sentence."));
    let at = 0;
    const label = make("strong", { ariaLive: "polite" }), action = make("span", { className: "action" }), view = make("div", {});
    const turn = (by) => reporting(async () => {
      const step = at = Math.max(0, Math.min(first.steps - 1, at + by)), found = await this.app.ask("step", { sentence: this.data.number, step });
      if (step === at) show(found);
    });
    const show = (step) => {
      label.textContent = `Step ${at + 1} of ${first.steps}`;
      action.replaceChildren(make("span", { className: "chip" }, step.rule), this.#link(step.at), make("code", {}, isolated(step.action)));
      view.replaceChildren(drawn(step.trees));
      revealMatches(view, false);
    };
    into.append(make("p", {}, button("‹", turn(-1), { ariaLabel: "Previous step" }), button("›", turn(1), { ariaLabel: "Next step" }), label, action), view);
    show(first);
  }

  #link(at) {
    if (!at) return "";
    return at.file ? make("span", { className: "faint" }, at.file) : button(`line ${at.line + 1}`, () => this.app.goTo(at), { className: "link" });
  }
}
