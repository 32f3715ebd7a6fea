// The right-hand side: counts for each rule, and a page of sentences.

import { Card } from "./card.js";
import { amount, button, byId, make, reporting } from "./dom.js";

const ON_A_PAGE = 10;

export class Results {
  /** The rule in view, or null for all. */
  rule = null;
  #page = 0;
  #found = null;
  #open = new Map();
  #shown = "";

  constructor(app, corpus) {
    Object.assign(this, { app, corpus });
    const turn = reporting(async (page) => {
      this.#page = Math.max(page, 0);
      byId("cards").scrollTop = 0;
      await this.show();
    });
    this.choose = (rule) => (this.rule = rule, turn(0));
    byId("previous").onclick = () => turn(this.#page - 1);
    byId("next").onclick = ({ target }) => target.ariaDisabled === "true" || turn(this.#page + 1);
    byId("which").onchange = () => turn(0);
    byId("find").oninput = reporting(async ({ target }) => {
      const wanted = target.value, found = wanted.trim() ? new Set((await app.post("find", { wanted })).sentences) : null;
      if (wanted === target.value) (this.#found = found, await turn(0));
    });
  }

  /** Go through the corpus a slice at a time, showing what is known so far. */
  async scan(version, rules) {
    const counts = new Map(rules.map(({ name }) => [name, { matches: 0, sentences: [] }]));
    const tally = { version, counts, matched: [], failed: [], changed: 0, read: 0, gain: 0, done: false };
    let showing = false;
    for (let start = 0; !tally.done;) {
      const slice = await version.ask("scan", { start, eager: !showing });
      for (const [name, matches, sentences] of slice.rules) {
        counts.get(name).matches += matches;
        for (const number of sentences) counts.get(name).sentences.push(number);
      }
      for (const key of ["matched", "failed"]) for (const number of slice[key]) tally[key].push(number);
      Object.assign(tally, { changed: tally.changed + slice.changed, gain: tally.gain + slice.gain, read: slice.read, done: slice.next === null });
      tally.failure ??= slice.failure;
      start = slice.next;
      if (!counts.has(this.rule)) this.rule = null;
      if (showing || tally.done || this.#numbers(tally).length) {
        this.tally = tally;
        showing = true;
        await this.show();
      }
    }
    return tally;
  }

  #numbers(tally) {
    const matched = this.rule ? tally.counts.get(this.rule).sentences : tally.matched, which = byId("which").value;
    let numbers = which === "failed" ? tally.failed : matched;
    if (which === "all" || which === "unmatched") {
      const left = new Set(which === "all" ? [] : matched);
      numbers = [...Array(tally.read).keys()].filter((number) => !left.has(number));
    }
    return this.#found ? numbers.filter((number) => this.#found.has(number)) : numbers;
  }

  async show() {
    const { tally, rule } = this;
    if (!tally) return;
    const all = this.#numbers(tally), pages = Math.ceil(all.length / ON_A_PAGE);
    if (tally.done) this.#page = Math.max(0, Math.min(this.#page, pages - 1));
    const first = this.#page * ON_A_PAGE, numbers = all.slice(first, first + ON_A_PAGE);
    this.#showCounts();
    byId("page").textContent = all.length ? `${first + 1}–${first + numbers.length} of ${all.length.toLocaleString("en")}${tally.done ? "" : "…"}` : "";
    byId("previous").ariaDisabled = !this.#page;
    byId("next").ariaDisabled = this.#page + 1 >= pages;

    const key = JSON.stringify([tally.version.number, rule, numbers, numbers.length || [tally.done, byId("which").value]]);
    if (key === this.#shown) return;
    this.#shown = key;
    const { cards } = await tally.version.ask("cards", { sentences: numbers, rule });
    if (key !== this.#shown) return;
    const app = { ...this.app, ask: (name, body) => tally.version.ask(name, body), edit: (name, body) => this.app.edit(tally.version, name, body) };
    byId("cards").replaceChildren(...cards.map((data) => new Card(app, data, rule, this.#open).element));
    if (!cards.length && tally.done) byId("cards").append(this.#nothing());
    revealMatches(byId("cards"));
    this.app.drawn(tally.version);
  }

  #nothing() {
    const which = byId("which"), browse = () => (which.value = "all", which.onchange());
    return make("div", { className: "nothing" }, make("p", {}, which.value === "matched" ? "No sentence matches." : "There is no such sentence."),
      which.value !== "all" && [button("Show all sentences", browse), make("p", { className: "faint" }, "Then click one to ask why not, or click its words to start a rule.")]);
  }

  #showCounts() {
    const { tally, corpus } = this, list = byId("rules"), focused = [...list.children].indexOf(document.activeElement);
    const tab = (rule, label, count, title) => button([label, make("b", {}, count.toLocaleString("en"))], () => this.choose(rule), {
      ariaPressed: rule === this.rule, className: count ? "" : "idle", title,
    });
    const tabs = [...tally.counts].map(([name, { matches, sentences }]) => (
      tab(name, name, matches, `${amount(matches, "match", "matches")} in ${amount(sentences.length, "sentence")}`)));
    const matches = [...tally.counts.values()].reduce((sum, count) => sum + count.matches, 0);
    list.replaceChildren(tab(null, "All rules", matches, amount(matches, "match", "matches")), ...tabs);
    list.children[focused]?.focus({ preventScroll: true });

    const failing = tally.failed.length ? `, ${tally.failed.length.toLocaleString("en")} fail` : "";
    byId("totals").textContent = tally.done
      ? `${tally.changed.toLocaleString("en")} of ${amount(corpus.sentences, "sentence")} change${failing}`
      : `Reading… ${Math.floor(100 * tally.read / corpus.sentences)}%`;
    if (corpus.distance === null || !tally.done) return;
    const change = tally.gain / corpus.sentences, percent = corpus.distance && 100 * change / corpus.distance;
    byId("distance").hidden = false;
    byId("distance").replaceChildren(
      make("span", { className: "faint" }, `Distance to ${corpus.target}`), ` ${corpus.distance.toFixed(2)} → `,
      make("b", {}, (corpus.distance + change).toFixed(2)), " ",
      make("b", { className: change < 0 ? "added" : change ? "deleted" : "faint" }, `${change < 0 ? "−" : "+"}${Math.abs(percent).toFixed(1)}%`),
    );
  }
}
