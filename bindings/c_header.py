"""Reads talus.h with pycparser, which takes neither comments nor directives: those are set aside by line first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pycparser import CParser, c_ast

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
CPP_ONLY = re.compile(r"^#ifdef __cplusplus$.*?^#endif", re.DOTALL | re.MULTILINE)
INCLUDED_TYPES = ("uint8_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t", "size_t", "ptrdiff_t")


@dataclass
class Constant:
    """A `#define` with a value."""

    name: str
    value: str


def blank(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def unwrapped(comment: str) -> str:
    """A comment's words, with each paragraph on one line."""
    paragraphs = "\n".join(line.lstrip(" *") for line in comment[3:-2].splitlines()).split("\n\n")
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def lines_of(node: Any) -> Iterator[int]:
    if node.coord and node.coord.line:
        yield node.coord.line
    for child in node:
        yield from lines_of(child)


class Header:
    """The constants and declarations of talus.h, with their comments."""

    def __init__(self, text: str) -> None:
        self._comments_by_next_line = {
            text.count("\n", 0, match.end()) + 2: unwrapped(match[0])
            for match in COMMENT.finditer(text)
            if match[0].startswith("/**")
        }
        lines = CPP_ONLY.sub(blank, COMMENT.sub(blank, text)).splitlines()
        self._constants = {
            number: Constant(*words[1:])
            for number, line in enumerate(lines, 1)
            if len(words := line.split(maxsplit=2)) == 3 and words[0] == "#define"
        }
        # The parser only needs to know that these names are types.
        stand_ins = [f"typedef int {name};" for name in INCLUDED_TYPES]
        code = "\n".join("" if line.startswith("#") else line for line in lines)
        self._declarations = CParser().parse("".join(stand_ins) + code, "talus.h").ext[len(stand_ins) :]

    def constants(self) -> list[tuple[Constant, str]]:
        """Each constant with its comment."""
        return [(constant, self._comments_by_next_line.get(line, "")) for line, constant in self._constants.items()]

    def declarations(self) -> list[Any]:
        """pycparser's node for each type and function."""
        return list(self._declarations)

    def structs(self) -> dict[str, list[Any]]:
        """The node of each field, by the name of its struct. A handle has none."""
        types = {node.name: node.type.type for node in self._declarations if isinstance(node, c_ast.Typedef)}
        return {name: kind.decls or [] for name, kind in types.items() if isinstance(kind, c_ast.Struct)}

    def comment_on(self, node: Any) -> str:
        """The comment above a declaration or a struct's field."""
        return self._comments_by_next_line.get(min(lines_of(node)), "")
