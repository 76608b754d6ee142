"""Writes XML through ElementTree, which keeps every name text."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from diagrams.shared.names import printable


def child(
    parent: Element, tag: str, attributes: Mapping[str, object] | None = None, text: str = ""
) -> Element:
    """Add an element, leaving out the attributes that are None or empty."""
    given = {
        key: printable(str(value))
        for key, value in (attributes or {}).items()
        if value not in (None, "")
    }
    element = SubElement(parent, tag, given)
    element.text = printable(text) or None
    return element


def serialise(root: Element) -> str:
    indent(root)
    return tostring(root, encoding="unicode") + "\n"
