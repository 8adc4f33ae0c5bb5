from tests.nodes.fixtures import *  # noqa: F403
