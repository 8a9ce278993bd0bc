import tomllib

from tests.support import ROOT


def test_every_package_and_data_file_is_shipped():
    """setuptools silently leaves out what is not listed."""
    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    files = [
        path
        for top in ("core", "tui")
        for path in (ROOT / top).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    ]
    assert {
        ".".join(("mojiscope", *path.relative_to(ROOT).parent.parts)).replace(".core", "") for path in files
    } == set(config["packages"])
    assert all(any(map(path.match, ["*.py", *config["package-data"]["*"]])) for path in files)
