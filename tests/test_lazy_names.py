import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import core
from core.base import lazy

ROOT = Path(core.__file__).parents[1]
EVERY_NAME_AT_ONCE = """
import inspect, sys
from concurrent.futures import ThreadPoolExecutor
import core

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(8) as threads:
    members = list(threads.map(lambda name: getattr(core, name), dir(core)))
    list(threads.map(inspect.getmembers, [member for member in members if hasattr(member, "__path__")]))
from core import *
print(analyze.__module__, core.setups.count_tries.__name__, core.setups.backtest_words.__name__)
"""


def test_threads_may_be_the_first_to_use_every_name_at_once():
    ran = subprocess.run([sys.executable, "-c", EVERY_NAME_AT_ONCE], cwd=ROOT, capture_output=True, text=True)
    assert (ran.stderr, ran.stdout.split()) == ("", ["core.loop", "count", "core.setups.backtest_words"])


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="'core' has no attribute 'analyse'"):
        core.analyse  # noqa: B018


def test_no_exported_name_is_hidden_by_a_module_of_the_same_name():
    for package, sources in lazy._sources.items():
        modules = {module.name for module in pkgutil.iter_modules(sys.modules[package].__path__)}
        assert [name for name in modules & set(sources) if sources[name] != (package, name)] == []
