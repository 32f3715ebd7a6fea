// After each edit: compile, show the matches, count, then lint and test. A newer edit ends all of that.

import { Version, post } from "./api.js";
import { Completion } from "./completion.js";
import { amount, button, byId, download, make, reporting, tell } from "./dom.js";
import { Editor } from "./editor.js";
import { Highlighter, isolated } from "./highlighting.js";
import { Results } from "./results.js";
import { Saving } from "./saving.js";

const TYPING_PAUSE = 40, PAUSE_BEFORE_SLOW_WORK = 350;

const session = await post("session", {}).catch((error) => { tell(error.message); throw error; });
const saving = new Saving(session.path, session.name, session.disk);
const editor = new Editor(byId("editor"), new Highlighter(session.grammar), saving.opening);
const completion = new Completion(editor, byId("choices"), session.vocabulary);
const goTo = (at) => editor.goTo(at.line, at.from);
const results = new Results({ post, goTo, edit: reporting(edit), drawn }, session.corpus);
let version, timer;

async function edit(shown, name, body) {
  if (shown !== version) return tell("The rules have changed since this was drawn. Mend them, and try again.");
  const { text, line, rule } = await version.ask(name, body);
  editor.become(text);
  if (line !== undefined) editor.goTo(line, Infinity);
  if (rule) results.rule = rule;
}

function drawn(shown) {
  if (shown === version) byId("results").classList.remove("stale");
}

/** What is known of one version, as it is shown in and under the editor. */
class Findings {
  problems = [];
  rules = [];
  tests = new Map();

  add(problems) {
    const key = (problem) => `${problem.line} ${problem.from} ${problem.message}`, known = new Set(this.problems.map(key));
    this.problems.push(...problems.filter((problem) => problem && !known.has(key(problem))));
    this.problems.sort((a, b) => (a.severity !== "error") - (b.severity !== "error") || a.line - b.line);
    const notes = this.rules.filter((rule) => rule.line !== null).map((rule) => this.#note(rule));
    editor.annotate(this.problems, notes.filter(({ note }) => note));
    byId("problems").replaceChildren(...this.problems.map((problem) => make("li", {},
      button([make("span", { className: `place ${problem.severity}` }, problem.file ?? `line ${problem.line + 1}`), make("span", {}, isolated(problem.message))], () => goTo(problem)),
      problem.example && make("pre", {}, isolated(problem.example)))));
  }

  #note({ name, line }) {
    const count = this.tally?.counts.get(name), test = this.tests.get(name);
    const parts = [count && amount(count.matches, "match", "matches")];
    if (test?.examples) parts.push(test.failed ? `✗ ${test.failed} of ${amount(test.examples, "example")}` : `✓ ${amount(test.examples, "example")}`);
    if (test?.trees) parts.push(test.broken ? "✗ random trees" : `✓ ${amount(test.trees, "tree")}`);
    return { line, note: parts.filter(Boolean).join("  "), verdict: test?.failed || test?.broken ? "failed" : test?.examples || test?.trees ? "passed" : "" };
  }

  async test(mine, body) {
    const { tests, problems } = await mine.ask("test", body);
    for (const test of tests) this.tests.set(test.name, { ...this.tests.get(test.name), ...test });
    this.add(problems);
  }
}

async function follow(mine) {
  const findings = new Findings();
  const status = (text) => { byId("status").textContent = text; };
  try {
    const built = await mine.ask("build");
    findings.rules = built.rules ?? [];
    if (!built.rules) {
      findings.add(built.problems);
      if (results.tally) results.tally.version = mine.standIn(results.tally.version);
      return status("Showing the last rules that could be read");
    }
    completion.outline = built;
    status("Counting…");
    if (byId("problems").children.length || built.problems.length) findings.add(built.problems);
    findings.tally = await results.scan(mine, built.rules);
    await findings.test(mine, {});
    findings.add([findings.tally.failure]);
    status("Checking…");
    await new Promise((resolve) => setTimeout(resolve, PAUSE_BEFORE_SLOW_WORK));
    const { problems } = await mine.ask("lint");
    // Lint with the corpus says these again, and better.
    const { failure } = findings.tally, told = [...built.problems, problems.some((each) => each.line === failure?.line) && failure];
    findings.problems = findings.problems.filter((problem) => !told.includes(problem));
    findings.add(problems);
    for (const { name, line } of built.rules) if (line !== null) await findings.test(mine, { rule: name });
    status(findings.problems.length ? amount(findings.problems.length, "problem") : "No problems");
  } catch (error) {
    if (error.name === "AbortError") return;
    findings.add([error.problem ?? { line: 0, from: 0, to: 0, severity: "error", file: "stopped", message: error.message }]);
    status("Stopped");
  }
}

function changed(typed) {
  version?.end();
  version = new Version(editor.text);
  byId("results").classList.add("stale");
  clearTimeout(timer);
  timer = setTimeout(follow, typed ? TYPING_PAUSE : 0, version);
}

document.title = `${session.name} · treerewrite`;
Object.assign(byId("name"), { textContent: session.name, title: session.path });
byId("save").onclick = reporting(() => saving.save());
byId("save").title = `Save to ${session.path} (Ctrl+S)`;
byId("tidy").onclick = reporting(() => edit(version, "tidy", {}));
byId("download").onclick = reporting(async () => download("rewritten.conllu", await version.ask("corpus")));
addEventListener("keydown", (event) => {
  const s = /^[ -~]$/.test(event.key) ? event.key === "s" : event.code === "KeyS";
  if (s && (event.ctrlKey || event.metaKey) && !event.altKey) (event.preventDefault(), byId("save").click());
});
editor.addEventListener("change", ({ detail: typed }) => changed(typed));
saving.watch(editor);
changed(false);
