"""The product as its own processes."""

import os
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from tests.stand_ins import free_port

ROOT = Path(__file__).parents[2]
TRADEMIND = [sys.executable, ROOT / "trademind" / "__init__.py"]


def eventually(check, seconds=60):
    """Returns the first true result. The limit only keeps a broken run from hanging."""
    give_up = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < give_up, f"still false after {seconds} s"
        time.sleep(0.25)
    return result


def answers(url):
    try:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=2).close()
    except OSError:
        return False
    return True


@contextmanager
def running(command, home, cwd=None, **environment):
    environment = os.environ | {"TRADEMIND_HOME": str(home)} | environment
    process = subprocess.Popen(command, env=environment, cwd=cwd or home.parent, stdin=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def app_at(home, command=TRADEMIND, flags=("--no-browser", "--port"), **options):
    port = free_port()
    with running([*command, *flags, str(port)], home, **options) as process:
        url = f"http://127.0.0.1:{port}"
        eventually(lambda: process.poll() is not None or answers(f"{url}/_stcore/health"), 120)
        assert process.poll() is None
        yield url
