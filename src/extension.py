"""KNIME's entry point: importing a node's module registers it."""

from gedinet_nodes import node  # noqa: F401
