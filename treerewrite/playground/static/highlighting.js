// Colours lines by the TextMate grammar that editors use. It has no state deeper than a stack of blocks.

const RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const RTL_WORD = new RegExp(`${RIGHT_TO_LEFT}(?:${RIGHT_TO_LEFT}|[\\u200c\\u200d])*`, "gu");
const RTL_PHRASE = new RegExp(`${RIGHT_TO_LEFT}(?:[^A-Za-z"{}]*${RIGHT_TO_LEFT})?`, "gu");

const regex = (source) => new RegExp(source.replace("(?i)", ""), source.startsWith("(?i)") ? "dyi" : "dy");
const className = (scope) => scope.split(".").slice(0, 2).join("-");

export class Highlighter {
  constructor(grammar) {
    // An entry of the repository is one rule, or else nothing but a list of them.
    const included = (rule) => rule.match || rule.begin ? [rule] : rule.patterns;
    const build = (rule) => ({
      name: rule.name && className(rule.name),
      start: regex(rule.match ?? rule.begin ?? ""),
      end: rule.end && regex(rule.end),
      captures: Object.entries(rule.captures ?? rule.beginCaptures ?? {}),
      patterns: rule.patterns?.flatMap((each) => each.include ? included(grammar.repository[each.include.slice(1)]) : each).map(build),
    });
    this.start = { block: build(grammar), outer: null, key: "" };
  }

  /** The class of each character of a line, and the state after it. */
  line(text, state) {
    const classes = Array(text.length).fill("");
    const tryAt = (pattern, at) => (pattern.lastIndex = at, pattern.exec(text));
    for (let at = 0; at < text.length;) {
      let found = state.block.end && tryAt(state.block.end, at);
      if (found) {
        state = state.outer;
      } else {
        const rule = state.block.patterns.find((each) => (found = tryAt(each.start, at)));
        if (rule?.end) state = { block: rule, outer: state, key: `${state.key} ${rule.name}` };
        else if (rule?.name) classes.fill(rule.name, at, at + found[0].length);
        for (const [n, { name }] of rule?.captures ?? []) classes.fill(className(name), ...found.indices[n]);
      }
      at += found ? found[0].length : 1;
    }
    return { classes, state };
  }
}

/** Text in which each right-to-left word, or phrase, is set apart, so that it cannot turn its neighbours round. */
export function isolated(text, phrases = false) {
  const nodes = [];
  let done = 0;
  for (const run of text.matchAll(phrases ? RTL_PHRASE : RTL_WORD)) {
    nodes.push(text.slice(done, run.index), Object.assign(document.createElement("bdi"), { textContent: run[0] }));
    done = run.index + run[0].length;
  }
  return [...nodes, text.slice(done)];
}

/** The nodes of a line, with its underlines. */
export function nodesOf(text, classes, marks) {
  const markAt = (at) => marks.find((mark) => mark.from <= at && at < mark.to);
  const nodes = [];
  for (let from = 0, to; from < text.length; from = to) {
    const mark = markAt(from);
    for (to = from + 1; to < text.length && classes[to] === classes[from] && markAt(to) === mark;) to++;
    const span = document.createElement("span");
    span.className = classes[from] + (mark ? ` mark ${mark.severity}` : "");
    if (mark) span.title = mark.message;
    span.append(...isolated(text.slice(from, to), /^(comment|string-quoted)/.test(classes[from])));
    span.normalize();
    nodes.push(span);
  }
  return nodes.length ? nodes : [document.createElement("br")];
}
