"""A class's own SVG, with only what draws.

The page shows it as an image, which can do nothing else in any case. This keeps it harmless where
a person saves it, or opens it by itself.
"""

import re
from xml.etree import ElementTree

NAMESPACE = "http://www.w3.org/2000/svg"
ELEMENTS = re.compile(
    "svg|g|defs|symbol|use|title|desc|style|path|rect|circle|ellipse|line|polyline|polygon|text|"
    "tspan|textPath|marker|pattern|mask|clipPath|(linear|radial)Gradient|stop|filter|fe(?!Image).*"
)
REACHES_OUT = re.compile(r"""url\s*\((?!\s*['"]?#)|@import|image-set|\\""", re.IGNORECASE)
LONGEST = 1_000_000


def harmless_svg(text: object) -> str:
    """Raises ValueError, which names the fault, unless it is SVG."""
    if not isinstance(text, str) or len(text) > LONGEST or "<!ENTITY" in text:
        raise ValueError(f"it is not a text of at most {LONGEST:,} characters, without entities")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from None
    if _local(root.tag) != "svg":
        raise ValueError("it does not begin with <svg>")
    for element in root.iter():
        element.tag = _local(element.tag)
        named = ((_local(name), it) for name, it in element.items())
        element.attrib = {name: it for name, it in named if _is_harmless(name, it)}
        element[:] = [it for it in element if _draws(it)]
    root.set("xmlns", NAMESPACE)
    return ElementTree.tostring(root, encoding="unicode")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _draws(element: ElementTree.Element) -> bool:
    tag = _local(element.tag)
    is_unsafe_style = tag == "style" and (len(element) or REACHES_OUT.search(element.text or ""))
    return bool(ELEMENTS.fullmatch(tag)) and not is_unsafe_style


def _is_harmless(name: str, value: str) -> bool:
    if name == "href":
        return value.startswith("#")
    return not (name.lower().startswith(("on", "xmlns")) or REACHES_OUT.search(value))
