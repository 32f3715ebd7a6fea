"""Where the bundled files, the user's cache and the optional libraries are."""

import importlib
import os
from pathlib import Path
from types import ModuleType

from treerewrite.errors import TreerewriteError

PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_HOME = PACKAGE if (PACKAGE / "grammar").is_dir() else PACKAGE.parent
GRAMMAR = _HOME / "grammar"
RULES = _HOME / "rules"
EXAMPLES = _HOME / "examples"


def cache_folder() -> Path | None:
    """The folder for things that can be made again, or None where the user has none to write to."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    try:
        folder = Path(os.environ.get("TREEREWRITE_CACHE") or Path(base, "treerewrite")).expanduser()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError, RuntimeError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        from importlib.metadata import requires

        needs = [line for line in requires("treerewrite") or () if line.endswith(f"extra == '{extra}'")]
        packages = " ".join(f'"{line.partition(";")[0].strip()}"' for line in needs) or module
        raise TreerewriteError(
            f"this needs {module}, from the '{extra}' extra. In your treerewrite folder, run: "
            f'pip install ".[{extra}]"\nOr, from any folder: pip install {packages}'
        ) from error
