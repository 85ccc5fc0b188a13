"""A package's names, each loaded at its first use, so that a command waits only for the code that it runs.

The package lists them as imports under `if TYPE_CHECKING:`, which is also what mypy and import-linter read.
"""

import ast
import importlib
import inspect
import sys
import threading
from collections.abc import Callable

from core.base.garbage import collecting_seldom

# Two threads that import one package from different ends may each get it half made, so they take turns.
_loading = threading.RLock()
_sources: dict[str, dict[str, tuple[str, str]]] = {}  # by package and name: the module, and the name there


def _listed_in(package: str) -> dict[str, tuple[str, str]]:
    code = ast.parse(inspect.getsource(sys.modules[package]))
    [listed] = [statement.body for statement in code.body if isinstance(statement, ast.If)]
    imports = [statement for statement in listed if isinstance(statement, ast.ImportFrom)]
    return {name.asname or name.name: (str(line.module), name.name) for line in imports for name in line.names}


def exports(package: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`."""
    loaded = vars(sys.modules[package])
    sources = _sources[package] = _listed_in(package)

    def load(name: str) -> object:
        if name not in sources:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, name_there = sources[name]
        with _loading, collecting_seldom():
            if module == package:
                return importlib.import_module(f"{package}.{name_there}")
            loaded[name] = getattr(__import__(module, fromlist=[name_there]), name_there)
        return loaded[name]

    return load, lambda: sorted({*loaded, *sources})
