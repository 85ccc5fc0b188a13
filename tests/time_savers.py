"""Fixtures that spare the tests work which proves nothing. Processes that a test starts run without them."""

import hashlib
import pickle
import sqlite3
import ssl
import uuid
from contextlib import closing
from copy import deepcopy
from functools import cache

import pytest

from core import boosting
from core.store import connection, private_files
from core.store.migrations import PROFILE
from core.upkeep import jobs

TEST_NEW_STORES = ("store", "upkeep", "full")  # folders


@pytest.fixture(scope="session", autouse=True)
def session_patch():
    with pytest.MonkeyPatch.context() as patch:
        yield patch


@pytest.fixture(scope="session", autouse=True)
def no_search_for_components(session_patch):
    """Each AppTest would look through every installed package for components. The app has only its own."""
    session_patch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


@pytest.fixture(scope="session", autouse=True)
def no_polling_of_pages(session_patch):
    """AppTest would interrupt the page a thousand times a second, to ask whether it has ended."""
    from streamlit.testing.v1 import local_script_runner

    poll = local_script_runner.require_widgets_deltas

    def wait(runner, timeout):
        runner._script_thread.join(timeout)
        poll(runner, 0.1)

    session_patch.setattr(local_script_runner, "require_widgets_deltas", wait)


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk(session_patch):
    """That guards only against a power cut."""
    note_contents = connection._Connection.note_contents

    def without_syncing(self):
        note_contents(self)
        if not self.in_transaction:
            self.execute("PRAGMA synchronous = OFF")

    session_patch.setattr(connection._Connection, "note_contents", without_syncing)


@pytest.fixture(scope="session", autouse=True)
def certificates_read_once(session_patch):
    """Each client of a stand-in would read them again, though it speaks plain HTTP."""
    session_patch.setattr(ssl, "create_default_context", cache(ssl.create_default_context))


@pytest.fixture(scope="session", autouse=True)
def each_model_fitted_once(session_patch):
    """The same inputs give the same trees. The tests of the models prove that, and so fit afresh."""
    fit, fitted = boosting.fit, {}

    def fit_once(*given, **named):
        key = hashlib.sha256(pickle.dumps((given, named))).digest()
        if key not in fitted:
            fitted[key] = fit(*given, **named)
        return fitted[key]

    session_patch.setattr(boosting, "fit", fit_once)
    return fit


@pytest.fixture(autouse=True)
def models_fit_afresh_in_their_own_tests(each_model_fitted_once, request, monkeypatch):
    if request.path.parent.name == "models":
        monkeypatch.setattr(boosting, "fit", each_model_fitted_once)


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.sqlite"
    connection.Store(path).close()
    return path.read_bytes()


@pytest.fixture(autouse=True)
def new_profiles_are_copied(empty_store, request, monkeypatch):
    """Copying an empty store is much quicker than running every migration."""
    migrate = connection.Store._migrate

    def copy_or_migrate(store):
        if store._migrations is PROFILE and not store.path.exists():
            private_files.private_folder(store.path.parent)
            with private_files.drafted(store.path) as draft:
                draft.write_bytes(empty_store)
                with closing(sqlite3.connect(draft)) as copy, copy:
                    copy.execute("PRAGMA synchronous = OFF")
                    copy.execute("UPDATE meta SET value = ? WHERE key = 'uid'", [uuid.uuid4().hex])
        else:
            migrate(store)

    if request.path.parent.name not in TEST_NEW_STORES:
        monkeypatch.setattr(connection.Store, "_migrate", copy_or_migrate)


@pytest.fixture(autouse=True)
def jobs_end_with_their_test():
    """Or a study that a page began would run on through the next tests."""
    yield
    for job in list(jobs._jobs.values()):
        job.cancel()


@pytest.fixture(scope="session")
def built_profiles():
    return {}


@pytest.fixture
def built_once(built_profiles, workspace, tmp_path_factory):
    """Calls `build(workspace)` for the first test that asks. Later ones get a copy of its store and of its result."""

    def built(build):
        if build in built_profiles:
            with closing(connection.Store(built_profiles[build][0])) as saved:
                workspace.store.replace_with(saved)
        else:
            result, path = build(workspace), tmp_path_factory.mktemp("built") / "profile.sqlite"
            workspace.store.copy_to(path)
            built_profiles[build] = path, result
        return deepcopy(built_profiles[build][1])

    return built
