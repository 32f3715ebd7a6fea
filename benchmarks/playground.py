"""Times the playground in Chromium: from a key press to the first diagrams, and to the full counts.

    python benchmarks/playground.py big.conllu

It takes the first 200,000 words. The clock is the browser's, and stops once the frame is drawn.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from treerewrite.corpus.chunks import read_sentences
from treerewrite.resources import EXAMPLES, RULES

CASES = {
    "one common rule": "rule r { head n [upos=NOUN]; dep a [deprel=amod] before n; MOVE phrase a after n }",
    "one rare rule": "rule r { head v; dep [deprel=nsubj:pass]; dep a [deprel=obl:agent]; DELETE phrase a }",
    "every word": "rule r { head x; CHANGE x [misc.Seen=Yes] }",
    "the example's 4 rules": (EXAMPLES / "playground" / "en2es.rules").read_text("utf-8"),
    "ar2nl.rules": (RULES / "ar2nl.rules").read_text("utf-8"),
}
WATCH = """() => {
  const byId = (id) => document.getElementById(id);
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const when = (id, holds) => new Promise((done) => {
    const observer = new MutationObserver(() => holds() && (observer.disconnect(), done()));
    observer.observe(byId(id), { childList: true });
  }).then(drawn).then(() => performance.now());
  const key = new Promise((done) => addEventListener("keydown", (e) => done(e.timeStamp), { once: true }));
  const counted = () => byId("totals").textContent.includes("change");
  const times = Promise.all([key, when("cards", () => true), when("totals", counted)])
    .then(([start, ...ends]) => ends.map((end) => (end - start) / 1000));
  const failed = new Promise((_, fail) => setTimeout(() => fail(Error(byId("problems").innerText)), 30_000));
  window.times = Promise.race([times, failed]);
}"""


def copy_words(source: str, target: Path, words: int) -> int:
    copied = 0
    with target.open("wb") as out:
        for sentence in read_sentences(source):
            out.write(sentence.block + b"\n\n")
            copied += sentence.size
            if copied >= words:
                break
    return copied


def measure(url: str, runs: int) -> None:
    print(f"{'seconds: median (worst)':24}{'first matches':>16}{'full counts':>16}")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        page.locator(".card").first.wait_for()
        for name, text in CASES.items():
            page.locator("#editor").press("Control+a")
            page.keyboard.insert_text(f"{text}\n# ")
            times = []
            for _ in range(runs):
                page.locator("#status", has_text="Checking").or_(
                    page.locator("#status", has_text="problem")
                ).wait_for()
                page.wait_for_timeout(1000)
                page.evaluate(WATCH)
                page.keyboard.press("x")
                times.append(page.evaluate("() => window.times"))
            cells = (f"{median(each):.2f} ({max(each):.2f})" for each in zip(*times, strict=True))
            print(f"{name:24}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(f"{copy_words(options.corpus, Path(folder, 'in.conllu'), options.words):,} words")
        command = [sys.executable, "-m", "treerewrite", "play", "in.conllu", "--no-browser", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                measure(server.stdout.readline().strip(), options.runs)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
