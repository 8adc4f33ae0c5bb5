"""Turn declared settings into dialog parameters, and read them back."""

from collections.abc import Callable, Mapping
from typing import Any

import knime.extension as knext

from gedinet.base.setting import Setting

Declarations = Mapping[str, Setting]


def parameter(one: Setting) -> Any:
    described = (one.label, one.help, one.default)
    if one.choices is not None:
        members = {value: (_label(value), help) for value, help in one.choices.items()}
        options = knext.EnumParameterOptions(one.label, members)
        return knext.EnumParameter(*described, options, is_advanced=one.advanced)
    if isinstance(one.default, bool):
        return knext.BoolParameter(*described, is_advanced=one.advanced)
    if isinstance(one.default, str):
        return knext.StringParameter(*described, is_advanced=one.advanced)
    number = knext.IntParameter if isinstance(one.default, int) else knext.DoubleParameter
    return number(*described, min_value=one.low, max_value=one.high, is_advanced=one.advanced)


def shows(declarations: Declarations) -> Callable[[type], type]:
    """Give a node one parameter for each setting, after its own. Workflows store their names."""

    def decorate(node: type) -> type:
        for name, one in declarations.items():
            added = parameter(one)
            added.__set_name__(node, name)
            setattr(node, name, added)
        return node

    return decorate


def chosen(node: object, declarations: Declarations) -> dict[str, Any]:
    """The dialog's value for each setting."""
    return {name: getattr(node, name) for name in declarations}


def _label(value: str) -> str:
    return value.replace("_", " ")
