import json

import pytest

from tests.release.stores import RELEASES
from tests.release.surface import PARTS


@pytest.mark.parametrize("part", PARTS)
def test_all_that_a_release_offered_is_still_there(part):
    surfaces = (json.loads((release / "surface.json").read_text()) for release in RELEASES)
    offered = {fact for surface in surfaces for fact in surface.get(part, [])}
    assert offered
    assert sorted(offered - set(PARTS[part]())) == []
