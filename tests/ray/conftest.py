from contextlib import ExitStack

import pytest

from benchmarks.ray.cluster import cluster
from tests.ray.studies import NODES


@pytest.fixture(scope="session")
def namespaces(tmp_path_factory):
    with ExitStack() as stack:
        try:
            made = stack.enter_context(cluster(hidden=tmp_path_factory.getbasetemp()))
        except PermissionError as error:
            pytest.skip(f"Ray is only run cut off from the network, and {error}")
        yield made


@pytest.fixture
def ray(namespaces):
    """The cluster, with both its nodes up. Each has one CPU, and a grid of its own."""
    for node, (gpus, intensity) in NODES.items():
        if node not in namespaces.nodes:
            namespaces.start(node, 1, gpus, NODE=node, LEANWATT_INTENSITY=intensity)
    return namespaces
