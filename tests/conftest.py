"""What holds for every test: one thread, the same random examples, data of its own, and no skips in CI."""

import os

# The libraries read these when they are first imported, here and in every program that a test starts.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ[variable] = "1"

import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_data(tmp_path_factory):
    """No test may touch the games of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OVO_DATA", str(tmp_path_factory.mktemp("data")))
        patch.delenv("NOTIFY_SOCKET", raising=False)
        patch.delenv("OVO_SHUTDOWN_FILE", raising=False)
        yield


def _fail_skip_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"With CI=true no test may be skipped. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))
