"""Compiles the engine with mypyc when a wheel is built. Failing that, the wheel has only the source."""

import os
import runpy
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
ENGINE = runpy.run_path(str(ROOT / "treerewrite" / "engine.py"))
LIBRARY = "treerewrite._engine"
"""All the code is in one library with this name. Each module's own extension only loads it."""


def on_all_cores():
    """A `build_ext` that compiles the files of one library side by side, and not in turn."""
    from setuptools.command.build_ext import build_ext

    class BuildOnAllCores(build_ext):
        def build_extensions(self):
            compile_files = self.compiler.compile
            with ThreadPoolExecutor(os.process_cpu_count()) as pool:

                def compile_each(sources, **options):
                    jobs = [pool.submit(compile_files, [source], **options) for source in sources]
                    return [built for job in jobs for built in job.result()]

                self.compiler.compile = compile_each
                super().build_extensions()

    return BuildOnAllCores


def compile_engine(folder):
    """Build in a folder, and give the folder within it that has the files for the package."""
    from mypyc.build import mypycify
    from setuptools import Distribution

    sources = [os.path.relpath(ENGINE["source_of"](module)) for module in ENGINE["MODULES"]]
    # The engine is compiled alike whichever libraries are installed.
    options = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    extensions = mypycify(
        [*options, f"--cache-dir={folder / 'mypy'}", *sources],
        opt_level="3",
        debug_level="0",
        target_dir=str(folder / "c"),
        group_name=LIBRARY,
        multi_file=True,
    )
    distribution = Distribution({"ext_modules": extensions, "cmdclass": {"build_ext": on_all_cores()}})
    command = distribution.get_command_obj("build_ext")
    command.build_lib, command.build_temp = str(folder / "lib"), str(folder / "objects")
    command.include_dirs = [str(folder / "c" / "treerewrite")]  # Where mypyc puts the library's header.
    command.parallel = True
    command.ensure_finalized()
    command.run()
    (folder / "lib" / "treerewrite" / ENGINE["STAMP"]).write_text(ENGINE["checksum"]())
    return folder / "lib"


class CompileEngine(BuildHookInterface):
    def initialize(self, version, build_data):
        from setuptools.errors import CCompilerError, ExecError, PlatformError

        self.folder = Path(tempfile.mkdtemp())
        if os.environ.get("TREEREWRITE_PURE"):
            return
        try:
            built = compile_engine(self.folder)
        except (CCompilerError, ExecError, PlatformError) as error:
            print(f"The engine was not compiled, so it will run slowly: {error}", file=sys.stderr)
            return
        files = {path: path.relative_to(built) for path in built.rglob("*") if path.is_file()}
        if version == "editable":
            for path, place in files.items():
                (ROOT / place).unlink(missing_ok=True)  # A running process may have it loaded.
                shutil.copy(path, ROOT / place)
        else:
            build_data["force_include"].update({str(path): place.as_posix() for path, place in files.items()})
            build_data.update(infer_tag=True, pure_python=False)

    def finalize(self, version, build_data, artifact_path):
        shutil.rmtree(self.folder, ignore_errors=True)
