"""Choosing the local server's language model. tests/full runs the server with it."""

from types import SimpleNamespace

import pytest

import core
from core.memory.hindsight.local import model, server
from tests.app.test_pages import checked, field, visit, words
from tests.desks import cli

KEY = "a-paid-key-123"


def choose(name="", address="", key=""):
    core.upkeep.choose_hindsight_model(core.open_workspace(), name, address, key)
    return chosen()


def chosen():
    return model.chosen(core.open_workspace().settings)


@pytest.mark.parametrize(
    ("typed", "url"),
    [("http://localhost:11434/", "http://localhost:11434/v1"), ("http://127.0.0.1:9/api", "http://127.0.0.1:9/api")],
)
def test_only_a_bare_address_gets_the_usual_path(typed, url):
    assert choose("qwen3:8b", typed).url == url


def test_a_key_stays_with_its_own_server():
    assert choose(key=KEY) == model.Model("groq", "openai/gpt-oss-120b", "https://api.groq.com/openai/v1", KEY)
    assert choose("openai/gpt-oss-20b").key == KEY
    assert choose("qwen3:8b", "http://localhost:11434").key != KEY
    core.upkeep.forget_hindsight_model(core.open_workspace())
    assert chosen() is None


def test_the_analysts_groq_key_is_not_spent_on_it(monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    assert chosen() is None


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        (("", "", ""), "Give a paid Groq key"),
        (("qwen3:8b", "", ""), "needs a paid Groq key or an address"),
        (("", "http://localhost:11434", ""), "no name"),
        (("qwen 3", "http://localhost:11434", ""), "one word"),
        (("qwen3:8b", "localhost:11434", ""), "give an address"),
        (("", "", "two words"), "paste it again"),
    ],
)
def test_what_cannot_work_is_refused_and_changes_nothing(typed, why):
    before = choose("gpt-oss:20b", "http://localhost:1234")
    with pytest.raises(core.Refusal, match=why):
        choose(*typed)
    assert chosen() == before


def test_half_a_model_in_the_environment_is_refused_before_anything_is_installed(monkeypatch, tmp_path):
    monkeypatch.setenv("TRADEMIND_HINDSIGHT_ENV", str(tmp_path / "venv"))
    monkeypatch.setenv("TRADEMIND_HINDSIGHT_MODEL_URL", "http://localhost:11434")
    monkeypatch.setattr("core.memory.hindsight.local.background.interrupt_once", lambda: None)
    result = cli("memory", "serve")
    assert result.exit_code == 1 and "TRADEMIND_HINDSIGHT_MODEL" in result.stderr
    assert not (tmp_path / "venv").exists()


def test_the_page_saves_a_key_and_neither_it_nor_a_note_shows_it(demo):
    app = visit("settings")
    field(app.text_input, "Model's key, if it needs one").set_value(KEY)
    shown = words(checked(app.button("save-hindsight-model").click().run()))
    assert "openai/gpt-oss-120b at Groq" in shown and KEY not in shown
    assert core.open_workspace().own_words(f"my key is {KEY}", "note") == "my key is [key removed]"


@pytest.mark.parametrize(("own", "tier"), [(None, "on_demand"), ("flex", "flex")])
def test_groq_is_asked_for_the_tier_that_every_plan_has_unless_the_trader_names_one(monkeypatch, own, tier):
    name = "HINDSIGHT_API_LLM_GROQ_SERVICE_TIER"
    if own:
        monkeypatch.setenv(name, own)
    choose(key=KEY)
    assert server._environment(core.open_workspace().settings, SimpleNamespace(key="k"), "")[name] == tier
