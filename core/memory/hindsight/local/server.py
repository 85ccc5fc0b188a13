"""Installs the local server if need be, and runs it until interrupted."""

import os
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import IO

from filelock import Timeout

from core.base.errors import Refusal
from core.memory.hindsight.local import database, install, programs, state
from core.memory.hindsight.local.state import LocalServer, Phase
from core.settings import Settings, load_settings, save_settings

START_SECONDS = 600  # the first start downloads the embedding model


def _environment(settings: Settings, server: LocalServer, database_url: str) -> dict[str, str]:
    """The trader's own HINDSIGHT_API_* variables may change the choices, such as the model, but not the guards."""
    choices = {
        "LLM_PROVIDER": "none",
        "EMBEDDINGS_PROVIDER": "onnx",
        "EMBEDDINGS_ONNX_MODEL_ID": settings.trademind_embedding_model,
        "EMBEDDINGS_ONNX_QUERY_PREFIX": "",
        "EMBEDDINGS_ONNX_PASSAGE_PREFIX": "",
        "RERANKER_PROVIDER": "rrf",
        "WORKER_ID": "trademind",
        "LOG_LEVEL": "warning",
    }
    guards = {
        "DATABASE_URL": database_url,
        "MCP_ENABLED": "false",
        "TENANT_EXTENSION": "hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension",
        "TENANT_API_KEY": server.key,
    }
    quiet = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    inherited = {name: value for name, value in os.environ.items() if name not in ("GROQ_API_KEY", "PYTHONPATH")}
    first, last = ({f"HINDSIGHT_API_{name}": value for name, value in part.items()} for part in (choices, guards))
    return first | inherited | last | quiet


def _is_healthy(url: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        direct.open(f"{url}/health", timeout=2).close()
    except OSError:
        return False
    return True


def _run(home: Path, settings: Settings, server: LocalServer, log: IO[bytes], enter: Callable[[Phase], None]) -> None:
    venv = install.environment(settings)
    folder = state.folder(home).absolute()
    if not install.is_installed(venv):
        enter(Phase.INSTALLING)
        install.install(venv, log)
    database.prepare(server, folder, venv)
    enter(Phase.STARTING)
    (folder / ".env").touch()  # or the server would obey the nearest one above its folder
    command = [str(install.program(venv, "hindsight-api")), "--host", "127.0.0.1", "--port", str(server.port)]
    with (
        database.running(server) as database_url,
        programs.running(command, log, _environment(settings, server, database_url), cwd=folder) as api,
    ):
        give_up = time.monotonic() + START_SECONDS
        while not _is_healthy(server.url):
            if api.poll() is not None or time.monotonic() > give_up:
                raise Refusal(f"The local Hindsight did not start. Its log is {log.name}.")
            time.sleep(0.5)
        save_settings(home, trademind_local_hindsight=True)
        enter(Phase.RUNNING)
        programs.wait_for(api)
        raise Refusal(f"The local Hindsight stopped by itself. Its log is {log.name}.")


def _port(wanted: int | None, last_time: int) -> int:
    try:
        return database.free_port(wanted or last_time)
    except OSError:
        if wanted:
            raise Refusal(f"Port {wanted} is in use. Choose another with --port.") from None
        return database.free_port()


def serve(home: Path, port: int | None, report: Callable[[LocalServer], None]) -> None:
    """Returns on KeyboardInterrupt, with the server and its database stopped."""
    settings = load_settings(home)
    try:
        held = state.lock(home, wait=2).acquire()
    except Timeout:
        raise Refusal(f"The local Hindsight is already up or on its way, at {state.load(home).url}.") from None
    with held, (state.folder(home) / "server.log").open("wb") as log:
        server = state.load(home)

        def enter(phase: Phase, failure: str | None = None) -> None:
            server.phase = phase
            server.failure = failure
            state.save(home, server)
            report(server)

        try:
            server.port = _port(port, server.port)
            _run(home, settings, server, log, enter)
        except KeyboardInterrupt:
            enter(Phase.STOPPED)
        except Refusal as refusal:
            enter(Phase.FAILED, str(refusal))
            raise
        except OSError as error:  # such as a program that an antivirus holds, or a full disk
            failure = f"The local Hindsight could not be run: {error}. Put that right, and start it again."
            enter(Phase.FAILED, failure)
            raise Refusal(failure) from None
