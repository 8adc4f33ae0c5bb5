"""Fixtures for the tests of nodes and of workflows."""

import pytest

from tests.nodes import backend
from tests.nodes.chain import genes_in_rows, group_pairs, run_chain


@pytest.fixture(scope="session")
def knime():
    """The extension, loaded in KNIME's own Python backend."""
    try:
        return backend.extension()
    except backend.BackendMissingError as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="session")
def node_error(knime):
    """What a node that fails raises."""
    return backend.host().NodeError


@pytest.fixture(scope="session")
def chain(knime):
    """The main nodes, run once on a simulated study."""
    values, samples = genes_in_rows()
    return run_chain(knime, [values, group_pairs(), samples])
