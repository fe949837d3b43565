"""Lists what a folder of C++ headers promises, one fact a line, in words that a harmless edit does not change.

tree-sitter needs no header that these include, so the adapters are read without their engines. Types are therefore
compared as they are spelt.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

PARSER = Parser(Language(tree_sitter_cpp.language()))
CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
CONDITIONS = ("preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif")
PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")
# A caller can tell none of these.
UNSEEN = ("comment", "compound_statement", "field_initializer_list", "default_method_clause", "attribute_declaration")
UNSEEN_WORDS = {"inline", "override", ";", ""}


@dataclass
class Class:
    """The public side of a class."""

    head: str
    bases: list[str]
    constructors: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)


def own_code(path: Path) -> bytes:
    """The namespace, on its own lines. What comes before it may be an engine's macros, which do not parse."""
    text = path.read_bytes()
    found = re.search(rb"^namespace talus\b.*^}", text, re.DOTALL | re.MULTILINE)
    return b"\n" * text.count(b"\n", 0, found.start()) + found[0] if found else b""


def words(node: Node, without: list[Node]) -> Iterator[str]:
    if node.type in UNSEEN or node in without:
        return
    if node.child_count and not node.type.endswith("_literal"):
        for child in node.children:
            yield from words(child, without)
    elif (word := (node.text or b"").decode()) not in UNSEEN_WORDS:
        yield word


def spelt(node: Node, without: list[Node] | None = None) -> str:
    """Its code, spaced in one way whatever its layout."""
    text = ""
    for word in words(node, without or []):
        is_apart = word == "=" or text.endswith(("=", ",")) or re.fullmatch(r"[\w&*>)]\w", text[-1:] + word[0])
        text += f" {word}" if is_apart else word
    return text


def declarators(node: Node) -> Iterator[Node]:
    """From a declaration down to the name that it declares."""
    yield node
    inner = node.child_by_field_name("declarator")
    if inner is None and node.type.endswith("_declarator") and node.named_children:
        inner = node.named_children[-1]
    if inner is not None:
        yield from declarators(inner)


def parameter_list(node: Node) -> Node | None:
    functions = (it for it in declarators(node) if it.type.endswith("function_declarator"))
    return next((it.child_by_field_name("parameters") for it in functions), None)


def calls(node: Node, parameters: Node) -> Iterator[str]:
    """A function with each number of arguments that it takes, so that it may gain a parameter that has a default."""
    listed = [it for it in parameters.named_children if it.type in PARAMETERS]
    names = [it for parameter in listed for it in declarators(parameter) if it.type == "identifier"]
    defaults = [it.child_by_field_name("default_value") for it in listed]
    left_out = names + [it for it in defaults if it is not None]
    types = [spelt(it, left_out).removesuffix(" =") for it in listed]
    whole, given = spelt(node), spelt(parameters)
    for count in range(defaults.count(None), len(listed) + 1):
        yield whole.replace(given, f"({', '.join(types[:count])})", 1)
    for count, default in enumerate(defaults):
        if default is not None:
            yield whole.replace(given, f"({', '.join([*types[:count], f'{types[count]} = {spelt(default)}'])})", 1)


def variables(node: Node) -> Iterator[str]:
    """Each name of a declaration such as `double a = 1, b;`. Only a constant's value is promised."""
    named = node.children_by_field_name("declarator")
    kind = spelt(node, [it for it in node.children if it.start_byte >= named[0].start_byte])
    values = node.children_by_field_name("default_value")
    for name, end in zip(named, [*(it.start_byte for it in named[1:]), node.end_byte], strict=True):
        own = [f" = {spelt(it)}" for it in values if name.start_byte < it.start_byte < end and "constexpr" in kind]
        yield f"{kind} {spelt(name)}{''.join(own)}"


def enumerators(node: Node, body: Node) -> Iterator[str]:
    last, since = "0", 0
    for item in (it for it in body.named_children if it.type == "enumerator"):
        if value := item.child_by_field_name("value"):
            last, since = spelt(value), 0
        yield f"{spelt(node, [body])}: {spelt(item.children[0])} = {last}{f' + {since}' if since else ''}"
        since += 1


class Headers:
    """The declarations of every header under a folder."""

    def __init__(self, folder: Path) -> None:
        self._classes: dict[str, Class] = {}
        # The headers one level further down are parts of these, and no program is told to include them.
        self._lines = {
            f"#include <{it.relative_to(folder)}>" for it in (*folder.glob("*.hpp"), *folder.glob("*/*.hpp"))
        }
        for path in sorted(folder.rglob("*.hpp")):
            self._path = path
            self._read_all(PARSER.parse(own_code(path)).root_node, "", None)

    def promises(self) -> set[str]:
        lines = set(self._lines)
        for name, it in self._classes.items():
            lines.add(f"{name}: {it.head}")
            lines.update(f"{name}: {member}" for member in (*it.constructors, *self._members(name)))
            if not it.constructors and not it.bases:
                # Braces fill such a struct in this order.
                lines.update(f"{name}: member {index} is {member}" for index, member in enumerate(it.data))
        return {line for line in lines if "::detail" not in line.partition(": ")[0]}

    def _members(self, name: str) -> Iterator[str]:
        """With those that it inherits, so that a member may move into a base, and a base may be renamed."""
        yield from (*self._classes[name].members, *self._classes[name].data)
        for base in self._classes[name].bases:
            scopes, plain = name.split("::"), base.partition("<")[0]
            candidates = ("::".join([*scopes[:depth], plain]) for depth in reversed(range(len(scopes))))
            found = next((it for it in candidates if it in self._classes and it != name), None)
            yield from self._members(found) if found else [f"derives from {base}"]

    def _read_all(self, body: Node, scope: str, owner: Class | None, is_public: bool = True) -> None:
        for node in body.named_children:
            if node.type == "access_specifier":
                is_public = spelt(node) == "public"
            elif is_public:
                self._read(node, scope, owner)

    def _read(self, node: Node, scope: str, owner: Class | None, template: str = "") -> None:
        name, body, kind = (node.child_by_field_name(part) for part in ("name", "body", "type"))
        if node.is_error:
            raise ValueError(f"cannot read line {node.start_point.row + 1} of {self._path}")
        if node.type in CONDITIONS:
            self._read_all(node, scope, owner)
        elif node.type == "namespace_definition" and name and body:
            self._read_all(body, f"{scope}::{spelt(name)}".removeprefix("::"), None)
        elif node.type == "template_declaration":
            self._read(node.named_children[-1], scope, owner, f"template{spelt(node.named_children[0])} ")
        elif node.type in CLASSES and name and body:
            self._read_class(node, body, f"{scope}::{spelt(name)}", template)
        elif node.type == "enum_specifier" and body:
            self._add(list(enumerators(node, body)), scope, owner)
        elif parameters := parameter_list(node):
            # What is deleted is not promised, and every class has a destructor.
            lines = [template + call for call in calls(node, parameters) if not re.search(r"= delete$|~\w+\(", call)]
            if owner and not kind and "operator" not in spelt(node):
                owner.constructors += lines
            else:
                self._add(lines, scope, owner)
        elif node.type in ("field_declaration", "declaration") and kind:
            self._read_variables(node, kind, scope, owner, template)
        elif node.type in ("alias_declaration", "type_definition", "using_declaration"):
            self._add([template + spelt(node)], scope, owner)

    def _read_class(self, node: Node, body: Node, name: str, template: str) -> None:
        is_open = node.type != "class_specifier"
        bases = []
        for clause in (it for it in node.children if it.type == "base_class_clause"):
            is_public = is_open
            for part in clause.named_children:
                if part.type == "access_specifier":
                    is_public = spelt(part) == "public"
                else:
                    bases += [spelt(part)] if is_public else []
                    is_public = is_open
        self._classes[name] = Class(f"{template}class", bases)
        self._read_all(body, name, self._classes[name], is_open)

    def _read_variables(self, node: Node, kind: Node, scope: str, owner: Class | None, template: str) -> None:
        if kind.child_by_field_name("body"):
            self._read(kind, scope, owner, template)
        if node.child_by_field_name("declarator"):
            lines = [template + line for line in variables(node)]
            if owner and not lines[0].startswith(f"{template}static "):
                owner.data += lines
            else:
                self._add(lines, scope, owner)

    def _add(self, lines: list[str], scope: str, owner: Class | None) -> None:
        if owner:
            owner.members += lines
        else:
            self._lines.update(f"{scope}: {line}" for line in lines)
