"""Fixtures for the tests of nodes and of workflows."""

import pytest

from tests.nodes import backend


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
