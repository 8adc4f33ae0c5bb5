"""Typed ports. Each carries the core's own stored form: arrays and JSON, never a pickle."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import knime.extension as knext


class _Spec(knext.PortObjectSpec):
    def serialize(self) -> dict[str, Any]:
        return {}

    @classmethod
    def deserialize(cls, _data: dict[str, Any]) -> _Spec:
        return cls()


class Stored(knext.PortObject):
    """The bytes on a port. A node decodes them inside ``run``, where Cancel works."""

    def __init__(self, spec: _Spec, data: bytes) -> None:
        super().__init__(spec)
        self.data = data

    def serialize(self) -> bytes:
        return self.data

    @classmethod
    def deserialize(cls, spec: _Spec, storage: bytes) -> Stored:
        return cls(spec, storage)


class Port:
    """One kind of port. Saved workflows store ``port_id``, so it never changes."""

    def __init__(self, port_id: str, name: str, help: str) -> None:
        self._name, self._help = name, help
        # KNIME tells port types apart by their classes.
        self._spec, self._stored = type(port_id, (_Spec,), {}), type(port_id, (Stored,), {})
        self._type = knext.port_type(name, self._stored, self._spec, f"org.gedinet.{port_id}")

    def input(self) -> Callable[[type], Any]:
        return knext.input_port(self._name, self._help, self._type)

    def output(self) -> Callable[[type], Any]:
        return knext.output_port(self._name, self._help, self._type)

    def spec(self) -> _Spec:
        return self._spec()

    def holding(self, data: bytes) -> Stored:
        return self._stored(self.spec(), data)


GROUPED = Port(
    "grouped_study",
    "Grouped study",
    "The study with its classes and matched groups, made by the Disease Grouper.",
)
SCORED = Port(
    "scored_study",
    "Scored study",
    "The study with its splits and every group's scores, made by the Group Scorer.",
)
MODEL = Port("model", "Model", "The final model, from the Top-j Model Learner or the Model Reader.")
