"""`treerewrite play`."""

import os
from contextlib import closing

import click

from treerewrite.cli import options
from treerewrite.corpus import archives

_CORPUS_ENDINGS = (".conllu", ".conll", ".conllup", ".cupt", *archives.ENDINGS)


@click.command("play", epilog="Example: treerewrite play my.rules in.conllu --target translation.conllu")
@click.argument("paths", metavar="[RULES] [CORPUS]...", nargs=-1)
@click.option("--target", metavar="FILE", help="A parallel treebank. The distance to it shows as you type.")
@click.option("--by-position", is_flag=True, help="Pair its sentences by position, whatever their sent_id.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default 7457, or any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.corpus_options
def command(
    paths: tuple[str, ...],
    target: str | None,
    by_position: bool,
    port: int | None,
    no_browser: bool,
    encoding: str,
) -> None:
    """Write rules in the browser and watch the trees change.

    RULES may be a new file, or a bundled one, which opens as a copy. With no arguments it opens an example.
    It runs on this machine only, until Ctrl-C.
    """
    import threading
    import webbrowser

    from treerewrite.corpus.sources import expand
    from treerewrite.playground.corpus import Corpus, Target
    from treerewrite.playground.document import Document, example_document, open_document
    from treerewrite.playground.server import Server
    from treerewrite.playground.session import Session
    from treerewrite.resources import EXAMPLES

    inputs = list(paths)
    if not inputs:
        document, target = example_document(), target or str(EXAMPLES / "playground" / "es.conllu")
    elif inputs[0] == "-" or os.path.isdir(inputs[0]) or inputs[0].lower().endswith(_CORPUS_ENDINGS):
        document = Document("my.rules")
    else:
        document = open_document(inputs.pop(0))
    files = expand(inputs or [EXAMPLES / "playground" / "en.conllu"])
    with options.progress_bar("Reading", options.total_bytes(files)) as progress:
        corpus = Corpus(files, encoding, progress)
    translation = Target(corpus, target, encoding, by_position) if target else None
    with closing(Session(document, corpus, translation)) as session:
        server = Server(session, port)
        click.echo(f"Save writes to {document.path}. Press Ctrl-C to stop. The playground is at:", err=True)
        click.echo(server.url)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.ticket()], daemon=True).start()
        server.run()
