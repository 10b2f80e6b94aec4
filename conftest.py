"""Settings shared by the tests and the doctests."""

import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
_CACHE = tempfile.TemporaryDirectory()  # solved games stay out of the home folder
os.environ["WUMPUS_CACHE"] = _CACHE.name
gc.set_threshold(20_000, 10, 100)  # each full collection scans the agents' large caches
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """Other people's networks, maps and traces. Tests that read them skip where they are absent."""
    folder = Path(__file__).parent.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test data is not beside the checkout")
    return folder
