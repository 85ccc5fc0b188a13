"""A study's workers end when the process that started them is killed."""

import subprocess
import sys

from tests.full.processes import ROOT

PROGRAM = """
import os, signal, core
from core.replay import workers

def large(workspace, symbol):
    return bytes(10**7)

workers._cores = lambda: 2
results = workers.each_of(core.open_workspace(), list("ABCDEFGH"), large, is_long=True)
print(len(next(results)), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_no_worker_outlives_a_killed_app():
    # The output closes only once every process that shares it has ended.
    ran = subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, capture_output=True, timeout=120, check=False)
    assert ran.stdout.split() == [b"10000000"]
