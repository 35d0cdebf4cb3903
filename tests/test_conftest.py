import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(("ci", "summary"), [("true", "1 failed, 1 error"), ("", "2 skipped")])
def test_a_skip_fails_only_in_ci(tmp_path, ci, summary):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_one.py").write_text("import pytest\ndef test_one(): pytest.skip('no browser')")
    (tmp_path / "test_all.py").write_text("import pytest\npytest.importorskip('no_such_library')")
    command = [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"]
    environment = os.environ | {"CI": ci, "PYTEST_ADDOPTS": ""}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, summary in done.stdout) == (1 if ci else 0, True)
