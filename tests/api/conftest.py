import re
import sys
import tomllib
from pathlib import Path

import pytest

from tasktalk.services.text.embeddings import Encoder

MANUAL = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()


@pytest.fixture(autouse=True)
def _no_encoder(monkeypatch):
    """Loading it for each program would take longer than all these tests."""
    monkeypatch.setattr(Encoder, "start", lambda _: None)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts modules and their entry points where Python finds them, as pip would."""
    site = tmp_path / "site"
    (metadata := site / "guest-1.0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: guest\nVersion: 1.0\n")
    names = []

    def install(modules, groups):
        for name, source in modules.items():
            (site / f"{name}.py").write_text(source)
            names.append(name)
        sections = (
            "\n".join([f"[{group}]", *(f"{name} = {value}" for name, value in points.items())])
            for group, points in groups.items()
        )
        (metadata / "entry_points.txt").write_text("\n".join(sections))
        monkeypatch.syspath_prepend(site)
        return site

    yield install
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def manual(install):
    """The manual's text, with its code installed as a package."""
    modules = dict(re.findall(r"(?s)```python\n# (\w+)\.py\n(.*?)```", MANUAL))
    assert len(modules) == MANUAL.count("```python")
    project = tomllib.loads(re.search(r"(?s)```toml\n(.*?)```", MANUAL)[1])["project"]
    install(modules, project["entry-points"])
    return MANUAL
