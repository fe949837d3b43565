#!/usr/bin/env python3
"""Writes csharp/Talus.cs from include/talus.h. With --check, fails if the file is out of date."""

import argparse
import html
import re
import sys
import textwrap
from pathlib import Path

FOLDER = Path(__file__).resolve().parent

SCALARS = {
    "void": "void",
    "char": "byte",
    "float": "float",
    "double": "double",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "UIntPtr",
    "ptrdiff_t": "IntPtr",
}
KEYWORDS = {"base", "checked", "event", "fixed", "in", "is", "lock", "object", "out", "params", "ref", "string"}

TEMPLATE = """\
// Talus for C#. MIT OR Apache-2.0. Generated from include/talus.h; to refresh it, run csharp/generate.py.
using System;
using System.Runtime.InteropServices;

namespace Talus
{{
    /// <summary>A failed call, with the library's message.</summary>
    public sealed class TalusException : Exception
    {{
        /// <summary>A TALUS_ERROR_ value.</summary>
        public readonly int Status;

        /// <summary>Pairs a status with its message.</summary>
        public TalusException(int status, string message) : base(message) {{ Status = status; }}
    }}

{types}

    /// <summary>The constants and functions of talus.h.</summary>
    public static unsafe class Native
    {{
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "talus";
#endif

        /// <summary>Throws a TalusException unless the status is TALUS_OK.</summary>
        public static void Check(int status)
        {{
            if (status != TALUS_OK)
                throw new TalusException(status, Marshal.PtrToStringAnsi((IntPtr)talus_last_error()));
        }}

{members}
    }}
}}
"""

COMMENT = r"(?:/\*\*(?P<comment>(?:(?!\*/).)*)\*/\s*)?"
ITEM = re.compile(COMMENT + r"(?P<code>#define [^\n]*|typedef struct \w+ \{.*?\n\} \w+;|\w[^;]*;)", re.DOTALL)
FIELD = re.compile(COMMENT + r"(?P<code>\w[^;]*);", re.DOTALL)


def summary(comment: str | None) -> str:
    text = html.escape(" ".join(re.sub(r"(?m)^\s*\*", "", comment or "").split()), quote=False)
    lines = textwrap.wrap(f"<summary>{text}</summary>", 108) if text else []
    return "".join(f"/// {line}\n" for line in lines)


class Binding:
    """Turns the header's declarations, in their order, into C#."""

    def __init__(self) -> None:
        self.names = dict(SCALARS)
        self.callbacks: set[str] = set()
        self.types: list[str] = []
        self.members: list[str] = []

    def declaration(self, code: str, in_struct: bool = False) -> str:
        match = re.fullmatch(r"(\w+)\s([\s*]*)(\w+)(?:\[(\d+)\])?", re.sub(r"\b(const|struct)\s", "", code).strip())
        if not match:
            raise ValueError(f"cannot translate the declaration `{code}`")
        base, stars, name, length = match.groups()
        # A struct that held a delegate could not be passed by pointer.
        kind = "IntPtr" if in_struct and base in self.callbacks else self.names[base] + "*" * stars.count("*")
        name = "@" + name if name in KEYWORDS else name
        if length:
            return f"fixed {kind} {name}[{length}]" if in_struct else f"{kind}* {name}"
        return f"{kind} {name}"

    def signature(self, head: str, parameters: str) -> str:
        listed = [] if parameters.strip() == "void" else parameters.split(",")
        return f"{self.declaration(head)}({', '.join(map(self.declaration, listed))});"

    def add(self, code: str, docs: str) -> None:
        if match := re.fullmatch(r"#define (\w+) (.+)", code):
            name, value = match.groups()
            is_status = name == "TALUS_OK" or name.startswith("TALUS_ERROR_")
            kind = "int" if is_status or int(value) < 0 else "uint" if int(value) < 2**32 else "ulong"
            self.members.append(f"{docs}public const {kind} {name} = {value};")
        elif match := re.fullmatch(r"typedef struct (\w+) (?:\{(.*)\} )?\w+;", code, re.DOTALL):
            name, body = match.groups("")
            self.names[name] = name
            fields = "".join(
                f"{summary(field['comment'])}public {self.declaration(field['code'], in_struct=True)};\n"
                for field in FIELD.finditer(body)
            )
            head = f"[StructLayout(LayoutKind.Sequential)]\npublic unsafe struct {name}"
            self.types.append(f"{docs}{head}\n{{\n{textwrap.indent(fields, '    ')}}}")
        elif match := re.fullmatch(r"typedef (\w+) \(\*(\w+)\)\((.*)\);", code, re.DOTALL):
            result, name, parameters = match.groups()
            self.names[name] = name
            self.callbacks.add(name)
            head = "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\npublic unsafe delegate"
            self.types.append(f"{docs}{head} {self.signature(f'{result} {name}', parameters)}")
        elif match := re.fullmatch(r"typedef (\w+) (\w+);", code):
            self.names[match[2]] = self.names[match[1]]
        elif match := re.fullmatch(r"([^(]+)\((.*)\);", code, re.DOTALL):
            head = "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]\npublic static extern"
            self.members.append(f"{docs}{head} {self.signature(match[1], match[2])}")
        else:
            raise ValueError(f"cannot translate `{code}`")


def generate(header: str) -> str:
    declarations = header.partition("#include <stdint.h>")[2]
    declarations = re.sub(r"#ifdef __cplusplus.*?#endif[^\n]*|#endif[^\n]*", "", declarations, flags=re.DOTALL)
    binding = Binding()
    for item in ITEM.finditer(declarations):
        binding.add(item["code"], summary(item["comment"]))
    return TEMPLATE.format(
        types=textwrap.indent("\n\n".join(binding.types), " " * 4),
        members=textwrap.indent("\n\n".join(binding.members), " " * 8),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    code, path = generate((FOLDER.parent / "include/talus.h").read_text("utf-8")), FOLDER / "Talus.cs"
    if not parser.parse_args().check:
        path.write_text(code, "utf-8")
    elif path.read_text("utf-8") != code:
        sys.exit("csharp/Talus.cs is out of date: run csharp/generate.py")


if __name__ == "__main__":
    main()
