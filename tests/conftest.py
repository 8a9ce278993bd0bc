import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60,
                          suppress_health_check=list(HealthCheck))  # fmt: skip
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=500)
settings.load_profile("quick")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def fast_paths(monkeypatch):
    """Use the paths meant for large files on files of any size."""
    for name in ("document.tally.VECTOR_SIZE", "scan.examine.SIEVE_SIZE"):
        monkeypatch.setattr(f"mojiscope.{name}", 0)
