import sys
from types import SimpleNamespace

import pytest

from deploy import environment


@pytest.mark.parametrize(
    ("numpy", "pins"),
    [("1.24.2\n", ["numpy==1.24.2", "opencv-python-headless<4.12"]), ("2.2.4\n", ["numpy==2.2.4"]), ("", [])],
)
def test_the_systems_numpy_is_kept(monkeypatch, numpy, pins):
    monkeypatch.setattr(environment.subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=numpy))
    assert environment._system_pins() == pins


def test_the_libraries_are_installed_again_only_when_the_project_changes(tmp_path, monkeypatch):
    installed = []
    (tmp_path / ".venv").mkdir()
    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.setattr(environment, "_python_in", lambda _: sys.executable)
    monkeypatch.setattr(environment, "install", lambda _, requirements, on_system: installed.append(requirements[-1]))
    for project, extra in [("one", ""), ("one", ""), ("one", "test"), ("two", "")]:
        (tmp_path / "pyproject.toml").write_text(project)
        environment.checkout_python(extra)
    assert installed == [str(tmp_path), f"{tmp_path}[test]", str(tmp_path)]
