"""Find KNIME's own Python backend, and load the extension into it."""

import functools
import os
import sys
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VARIABLE = "GEDINET_KNIME_PYTHON"
CACHE = Path.home() / ".cache" / "gedinet" / "knime-python"
# The KNIME release whose own environment has a Python nearest to this one.
VERSION = "5.8.2" if sys.version_info < (3, 12) else "5.11.0"
PLUGINS = [f"org.knime.python3{part}" for part in (".nodes", "", ".arrow", ".views")]


class BackendMissingError(Exception):
    pass


def source_folders():
    """The backend's folders in a copy of knime/knime-python, or in a KNIME installation."""
    root = Path(os.environ.get(VARIABLE) or CACHE / VERSION)
    folders = []
    for plugin in PLUGINS:
        places = [plugin, f"plugins/{plugin}_*", f"Contents/Eclipse/plugins/{plugin}_*"]
        found = [path for place in places for path in root.glob(f"{place}/src/main/python")]
        if not found:
            raise BackendMissingError(
                f"needs KNIME's Python backend, and {root} has no {plugin}: put the source of "
                f"github.com/knime/knime-python (tag analytics-platform/{VERSION}) in "
                f"{CACHE / VERSION}, or set {VARIABLE} to it or to a KNIME installation"
            )
        # An updated installation keeps its older plugins.
        folders.append(max(found, key=lambda path: path.stat().st_mtime))
    return folders


@functools.cache
def host():
    """The `knime_host` module, which can be imported only once the backend is on the path."""
    sys.path.extend(str(folder) for folder in source_folders())
    with warnings.catch_warnings():
        # KNIME's build adds that script; its source has none.
        warnings.filterwarnings("ignore", "Could not read knime-ui-extension-service")
        from tests.nodes import knime_host

    return knime_host


@functools.cache
def extension():
    return host().Extension(ROOT)
