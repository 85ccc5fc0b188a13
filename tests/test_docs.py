import re
import shlex
from pathlib import Path

import pytest

import core
from core.settings import Settings
from docs import write_commands
from tests.desks import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MANUAL = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")


def test_the_command_reference_is_up_to_date():
    written = write_commands.PAGE.read_text(encoding="utf-8")
    assert written == write_commands.reference(), "run python -m docs.write_commands"


def test_every_setting_is_documented():
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in MANUAL] == []


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "\ntrademind " in f"\n{blocks(page, 'sh')}"], ids=lambda page: page.stem
)
def test_the_documented_commands_run(demo, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^trademind (.*)", blocks(page, "sh"), re.MULTILINE):
        result = cli(*shlex.split(line, comments=True))
        assert result.exit_code == 0 and result.stdout, (line, result.output)


def test_the_documented_program_runs(demo, capsys):
    exec(blocks(ROOT / "docs" / "python.md", "python"), {})
    assert "Happened: in at" in capsys.readouterr().out


def test_the_public_names_are_the_documented_ones():
    table = (ROOT / "docs" / "python.md").read_text(encoding="utf-8").partition("|---|")[2]
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(core.__all__)


def test_every_link_leads_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
            slugs = ["", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)]
            assert target.exists() and anchor in slugs, (page.name, name, anchor)


def test_every_public_name_has_a_docstring():
    def has_its_own(name):
        text = getattr(core, name).__doc__
        return bool(text) and not text.startswith(f"{name}(")  # which a dataclass writes for itself

    assert [name for name in core.__all__ if not has_its_own(name)] == []
