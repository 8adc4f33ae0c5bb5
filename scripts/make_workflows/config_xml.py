"""KNIME's settings format: nested ``config`` elements that hold typed ``entry`` elements."""

from typing import Any
from xml.etree import ElementTree

NAMESPACE = "http://www.knime.org/2008/09/XMLConfig"
_ROOT = {
    "xmlns": NAMESPACE,
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:schemaLocation": f"{NAMESPACE} http://www.knime.org/XMLConfig_2008_09.xsd",
}
_TYPES = {bool: "xboolean", int: "xint", float: "xdouble", str: "xstring"}


def config_xml(key: str, content: dict[str, Any]) -> bytes:
    """A dictionary becomes a config, a list an array, and None a null string."""
    root = ElementTree.Element("config", _ROOT, key=key)
    _fill(root, content)
    ElementTree.indent(root, "    ")
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True)


def _fill(parent: ElementTree.Element, content: dict[str, Any]) -> None:
    for key, value in content.items():
        if isinstance(value, list):
            value = {"array-size": len(value)} | {str(i): item for i, item in enumerate(value)}
        if isinstance(value, dict):
            _fill(ElementTree.SubElement(parent, "config", key=key), value)
        elif value is None:
            ElementTree.SubElement(
                parent, "entry", key=key, type="xstring", isnull="true", value=""
            )
        else:
            text = str(value).lower() if isinstance(value, bool) else str(value)
            text = text.replace("\n", "%%00010")
            ElementTree.SubElement(parent, "entry", key=key, type=_TYPES[type(value)], value=text)
