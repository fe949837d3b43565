"""Makes `help` readable: short names for types, and the docstrings of attributes, which Python drops."""

import ast
import functools
import inspect
import itertools
import sys
import textwrap
from typing import Any


def short_name(name: str) -> type:
    """What stands at run time for a type alias, so that a signature shows its name and not its definition."""
    return type(name, (), {"__module__": "builtins"})


@functools.cache
def _classes(module: str) -> dict[str, ast.ClassDef]:
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except (OSError, TypeError):
        # A frozen program has no source.
        return {}
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}


def attribute_docs(cls: type) -> dict[str, str]:
    docs, node = {}, _classes(cls.__module__).get(cls.__name__)
    for pair in itertools.pairwise(node.body if node else ()):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                docs[name] = inspect.cleandoc(text)
    return docs


def list_attributes(cls: Any) -> None:
    """Ends the docstring of a class of options or values with its attributes' own. Properties show theirs already."""
    if not isinstance(cls, type) or not inspect.get_annotations(cls):
        return
    docs = {name: doc for name, doc in attribute_docs(cls).items() if not isinstance(vars(cls).get(name), property)}
    listed = (f"{name}\n{textwrap.indent(doc, '    ')}" for name, doc in docs.items() if not name.startswith("_"))
    if text := "\n".join(listed):
        cls.__doc__ = f"{inspect.getdoc(cls)}\n\n{text}"
