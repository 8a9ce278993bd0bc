import inspect
import pkgutil
import tomllib
from importlib import import_module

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


def test_every_lazy_import_and_annotation_resolves():
    """Neither is looked at before it is needed, and Textual reads the signature of whatever it calls."""
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = (
        one for name in packages for one in pkgutil.iter_modules(import_module(name).__path__, f"{name}.")
    )
    functions = []
    for name in {*packages, *(one.name for one in found)} - {"mojiscope.__main__"}:
        own = [
            value
            for _, value in inspect.getmembers(import_module(name))
            if getattr(value, "__module__", "") == name
        ]
        members = (member for value in own if inspect.isclass(value) for member in vars(value).values())
        functions += filter(inspect.isfunction, [*own, *members])
    assert len(list(map(inspect.signature, functions))) > 1000
