"""Turn declared settings into dialog parameters, and read them back.

Workflows store each parameter under its name, at the top level. KNIME drops a saved value whose
name has moved, so names never change and `layout` makes the sections.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import knime.extension as knext

from gedinet.base.setting import Setting
from gedinet_nodes.knime.job import Job
from gedinet_nodes.knime.paths import check_source, file_parameter

Declarations = Mapping[str, Setting]

# The core's settings whose text names a file or a download.
_FILES = {"labels", "platform", "hgnc", "disease_pairs", "pathways", "background", "genes"}


@dataclass(frozen=True, kw_only=True)
class _Added(Setting):
    since: str
    before: Any


def added(
    since: str, declarations: Declarations, /, *names: str, **before: Any
) -> dict[str, Setting]:
    """Mark the settings that a node gained in the release ``since``.

    In a workflow of an earlier release each of ``names`` takes its default, and each of ``before``
    the value given, which keeps what the workflow meant.
    """
    before = {name: declarations[name].default for name in names} | before
    return {
        name: _Added(**vars(one), since=since, before=before[name]) if name in before else one
        for name, one in declarations.items()
    }


def advanced(declarations: Declarations, *names: str) -> dict[str, Setting]:
    """Some of the settings, for a dialog that shows them only under its advanced settings."""
    return {name: replace(declarations[name], advanced=True) for name in names}


def parameter(one: Setting) -> Any:
    described = (one.label, one.help, _default(one))
    options = {"is_advanced": one.advanced, "since_version": _since(one)}
    if one.choices is not None:
        members = {value: (_label(value), help) for value, help in one.choices.items()}
        return knext.EnumParameter(
            *described, knext.EnumParameterOptions(one.label, members), **options
        )
    if isinstance(one.default, bool):
        return knext.BoolParameter(*described, **options)
    if isinstance(one.default, str):
        return knext.StringParameter(*described, **options)
    number = knext.IntParameter if isinstance(one.default, int) else knext.DoubleParameter
    return number(*described, min_value=one.low, max_value=one.high, **options)


def shows(declarations: Declarations) -> Callable[[type], type]:
    """Give a node one parameter for each setting, after its own."""

    def decorate(node: type) -> type:
        for name, one in declarations.items():
            if name in _FILES:
                attach(node, name, file_parameter(one.label, one.help, one.advanced, _since(one)))
            else:
                attach(node, name, parameter(one))
        return node

    return decorate


def attach(node: type, name: str, made: Any) -> None:
    made.__set_name__(node, name)
    setattr(node, name, made)


def chosen(node: object, declarations: Declarations, job: Job | None = None) -> dict[str, Any]:
    """The dialog's value for each setting. Paths are checked and, with a job, made whole."""
    values = {name: getattr(node, name) for name in declarations}
    for name in _FILES & values.keys():
        check_source(values[name], declarations[name].label)
        if job is not None:
            values[name] = job.source(values[name], declarations[name].label)
    return values


def given(values: Mapping[str, Any], declarations: Declarations) -> dict[str, Any]:
    """The values that are not the defaults, in the order of the declarations."""
    return {
        name: values[name]
        for name, one in declarations.items()
        if values.get(name, one.default) != one.default
    }


def _since(one: Setting) -> str | None:
    return one.since if isinstance(one, _Added) else None


def _default(one: Setting) -> Any:
    if not isinstance(one, _Added) or one.before == one.default:
        return one.default
    return lambda saved: one.before if saved < saved.parse_version(one.since) else one.default


def _label(value: str) -> str:
    return "as the preset" if value == "preset" else value.replace("_", " ")
