"""A program written against a release keeps working. Mend the code, never the JSON files."""

import json
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from tests.released.surface import facts


@pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("*.json")), ids=lambda one: one.stem
)
def test_every_released_name_route_flag_and_setting_is_still_there(release):
    released = set(json.loads(release.read_text()))
    assert len(released) > 500
    assert released - set(facts()) == set()


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("tasktalk", cache_dir=None)
    imports = {one: graph.find_modules_directly_imported_by(one) for one in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
