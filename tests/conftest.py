import json
import os
from typing import NamedTuple

import pytest

import desktop
from nnsketch import cli

cli.use_one_thread()  # before NumPy is imported


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"nothing may skip in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the real state folder or the checkout, or leaves a sketch loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(
        "nnsketch.files.runs.autosave.folder", lambda: tmp_path / "state/nnsketch/runs"
    )
    monkeypatch.setattr("nnsketch.catalogue.own_sketches", {})
    monkeypatch.setattr("nnsketch.catalogue.files_run", set())


@pytest.fixture
def nnsketch(capsys):
    """Run a command line in this process."""

    def run(line, *more):
        code = cli.run([*line.split(), *map(str, more)])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def display():
    if desktop.MISSING:
        pytest.skip(f"real-window tests need {' and '.join(desktop.MISSING)}")
    with desktop.screen() as name:
        yield name
