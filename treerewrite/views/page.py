"""A dry run as one HTML file that needs no other."""

import gzip
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from html import escape
from os.path import basename
from pathlib import Path

from treerewrite.authoring.diffing.dry_run import Change, Difference, DryRun
from treerewrite.views import svg
from treerewrite.views.marks import visible

ASSETS = Path(__file__).parent / "assets"
LEGEND = "".join(f'<span class="{kind}">{kind}</span>' for kind in svg.COLOURS)
_ON_A_PAGE = 20


def figures(diagrams: Sequence[svg.Diagram], captions: Sequence[str] = ("before", "after")) -> str:
    """One diagram, or two with captions."""
    titles = [f"<figcaption>{escape(text)}</figcaption>" for text in captions] if len(diagrams) > 1 else [""]
    inner = "".join(
        f"<figure>{title}{each.svg()}</figure>" for title, each in zip(titles, diagrams, strict=True)
    )
    return f'<div class="trees" dir="{"rtl" if diagrams[0].right_to_left else "ltr"}">{inner}</div>'


def trees(difference: Difference) -> str:
    return figures(svg.before_and_after(difference.before, difference.after, *difference.matches))


def page(run: DryRun, changes: Iterable[Change], rules: str, files: Sequence[str]) -> Iterator[str]:
    """The page in parts, so that a corpus of any size fits in memory. The counts come last, once known."""
    style, script = _joined("theme.css", "diff.css"), _joined("reveal.js", "diff.js")
    style_hash, script_hash = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    yield (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        f"style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'\">"
        f"<title>Changes by {_safe(basename(rules))}</title><style>{style}</style><body>\n"
    )
    number = {view: nth for nth, view in enumerate(run.views)}
    waiting: defaultdict[int, list[str]] = defaultdict(list)
    shown: Counter[int] = Counter()
    opening = []
    for change in changes:
        view = number[change.rule]
        waiting[view].append(_card(change))
        shown[view] += 1
        if not view and shown[view] <= _ON_A_PAGE:
            opening.append(waiting[view][-1])
        if len(waiting[view]) == _ON_A_PAGE:
            yield _packed(view, waiting.pop(view))
    yield from (_packed(view, cards) for view, cards in waiting.items())
    yield _navigation(run, shown, rules, files)
    failures = "".join(f'<p class="problem">{_safe(str(failure))}</p>' for failure in run.failures)
    yield (
        f'<main><header><span id="about"></span><span class="legend">{LEGEND}</span><span class="pager">'
        '<button id="previous">Previous</button><span id="page"></span><button id="next">Next</button></span>'
        f'</header>{failures}<div id="cards">{"".join(opening)}</div></main>'
        f"<script>{script}</script></html>\n"
    )


def _joined(*names: str) -> str:
    return "".join((ASSETS / name).read_text("utf-8") for name in names)


def _safe(text: str) -> str:
    return escape(visible(text))


def _card(change: Change) -> str:
    found = change.difference
    name = found.before.sent_id or f"{basename(change.file)}:{change.line}"
    chips = "".join(
        f'<span class="chip">{_safe(rule)}{f" ×{n}" * (n > 1)}</span>' for rule, n in found.counts.items()
    )
    text = _safe(found.before.comment("text") or "")
    return (
        f'<article class="card"><header><bdi class="faint">{_safe(name)}</bdi><bdi>{text}</bdi>{chips}'
        f"</header>{trees(found)}</article>"
    )


def _packed(view: int, cards: list[str]) -> str:
    data = b64encode(gzip.compress("".join(cards).encode(), 5, mtime=0)).decode()
    return f'<script type="application/gzip" data-view="{view}">{data}</script>\n'


def _navigation(run: DryRun, shown: Counter[int], rules: str, files: Sequence[str]) -> str:
    report = run.report
    buttons = []
    for nth, view in enumerate(run.views):
        matches = sum(report.matches.values()) if view is None else report.matches[view]
        sentences = report.changed if view is None else report.sentences_matched[view]
        about = "What all rules change" if view is None else f"What {view} does, after the rules before it"
        about += f" (the first {shown[nth]:,} of {sentences:,} sentences)" * (shown[nth] < sentences)
        buttons.append(
            f'<button data-view="{nth}" data-about="{_safe(about)}"{" disabled" * (not shown[nth])}>'
            f"<span>{_safe(view or 'All rules')}</span><span>{matches:,}</span>"
            f"<span>{sentences:,}</span></button>"
        )
    source = basename(files[0]) if len(files) == 1 else f"{len(files)} files"
    failed = f" An action fails in {report.kept:,}." * bool(report.kept)
    return (
        f'<nav><h1>{_safe(basename(rules))}</h1><p class="faint">{report.changed:,} of {report.sentences:,} '
        f"sentences change in {_safe(source)}.{failed}</p>"
        '<div class="columns faint"><span>rule</span><span>matches</span><span>sentences</span></div>'
        f"{''.join(buttons)}</nav>"
    )
