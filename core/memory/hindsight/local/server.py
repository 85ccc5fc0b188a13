"""Installs the local server if need be, and runs it until interrupted."""

import os
import subprocess
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from filelock import Timeout

from core.base.errors import Refusal
from core.base.loopback import is_loopback
from core.memory.hindsight.local import database, install, model, state
from core.memory.hindsight.local.state import LocalServer, Phase
from core.settings import Settings, load_settings, save_settings

START_SECONDS = 600  # the first start downloads the embedding model
POLL_SECONDS = 0.5
NO_TELEMETRY = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def _prefixed(variables: dict[str, str]) -> dict[str, str]:
    return {f"HINDSIGHT_API_{name}": value for name, value in variables.items()}


def _environment(settings: Settings, server: LocalServer, database_url: str) -> dict[str, str]:
    """The trader's own HINDSIGHT_API_* variables win over the defaults, but not over the guards or the settings."""
    defaults = {
        "LLM_PROVIDER": "none",
        "LLM_TIMEOUT": "120",  # the server's 30 s for a step of reflect is too short for a model on a laptop
        "LLM_GROQ_SERVICE_TIER": "on_demand",  # some of Groq's plans reject the server's own default, auto
        "LLM_TRACE_ENABLED": "false",  # a trace would keep words that the trader has deleted
        "SKIP_LLM_VERIFICATION": "true",  # or a model that is down would hold up recall, which needs none
        "EMBEDDINGS_PROVIDER": "onnx",
        "EMBEDDINGS_ONNX_MODEL_ID": settings.trademind_embedding_model,
        "EMBEDDINGS_ONNX_QUERY_PREFIX": "",
        "EMBEDDINGS_ONNX_PASSAGE_PREFIX": "",
        "RERANKER_PROVIDER": "rrf",
        "WORKER_ID": "trademind",
        "LOG_LEVEL": "warning",
    }
    fixed = {
        "DATABASE_URL": database_url,
        "MCP_ENABLED": "false",
        "TENANT_EXTENSION": "hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension",
        "TENANT_API_KEY": server.key,
    }
    inherited = {name: value for name, value in os.environ.items() if name not in ("GROQ_API_KEY", "PYTHONPATH")}
    if llm := model.chosen(settings):
        fixed |= {"LLM_PROVIDER": llm.provider, "LLM_MODEL": llm.name, "LLM_BASE_URL": llm.url, "LLM_API_KEY": llm.key}
        if is_loopback(llm.url):
            inherited |= _past_any_proxy(llm.url)
    return _prefixed(defaults) | inherited | _prefixed(fixed) | NO_TELEMETRY


def _past_any_proxy(url: str) -> dict[str, str]:
    # The system's proxies are spelt out, since Python stops looking for them once the environment has a no_proxy.
    proxies = urllib.request.getproxies()
    proxies["no"] = ",".join(filter(None, [proxies.get("no"), urlsplit(url).hostname]))
    names = {f"{scheme}_proxy": value for scheme, value in proxies.items()}
    return {name.upper(): value for name, value in names.items()} if os.name == "nt" else names


def _is_healthy(url: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        direct.open(f"{url}/health", timeout=2).close()
    except OSError:
        return False
    return True


def _wait_until_healthy(api: subprocess.Popen[bytes], url: str, log: IO[bytes]) -> None:
    give_up = time.monotonic() + START_SECONDS
    while not _is_healthy(url):
        if api.poll() is not None or time.monotonic() > give_up:
            raise Refusal(f"The local Hindsight did not start. Its log is {log.name}.")
        time.sleep(POLL_SECONDS)


def _wait_for_another_model(api: subprocess.Popen[bytes], home: Path, settings: Settings, log: IO[bytes]) -> Settings:
    """Returns the settings once they name another model."""
    while api.poll() is None:
        time.sleep(POLL_SECONDS)
        with suppress(Refusal):  # a file that is being edited is no reason to stop
            latest = load_settings(home)
            if model.chosen(latest) != model.chosen(settings):
                return latest
    raise Refusal(f"The local Hindsight stopped by itself. Its log is {log.name}.")


def _run(home: Path, settings: Settings, server: LocalServer, log: IO[bytes], enter: Callable[[Phase], None]) -> None:
    venv = install.environment(settings)
    folder = state.folder(home).absolute()
    model.chosen(settings)  # refuses incomplete settings before the long install
    if not install.is_installed(venv):
        enter(Phase.INSTALLING)
        install.install(venv, log)
    database.prepare(server, folder, venv)
    enter(Phase.STARTING)
    (folder / ".env").touch()  # or the server would obey the nearest one above its folder
    command = [str(install.program(venv, "hindsight-api")), "--host", "127.0.0.1", "--port", str(server.port)]
    with database.running(server) as database_url:
        while True:
            with install.running(command, log, _environment(settings, server, database_url), cwd=folder) as api:
                _wait_until_healthy(api, server.url, log)
                save_settings(home, trademind_local_hindsight=True)
                llm = model.chosen(settings)
                server.model = llm.fingerprint if llm else ""
                enter(Phase.RUNNING)
                settings = _wait_for_another_model(api, home, settings, log)
                enter(Phase.STARTING)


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
