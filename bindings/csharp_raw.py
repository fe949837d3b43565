"""C#'s P/Invoke layer: every constant, type and function of talus.h, under its own name."""

import html
import textwrap
from typing import Any

from c_header import Constant, Header
from pycparser import c_ast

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
// Talus for C#. MIT OR Apache-2.0. Generated from include/talus.h; to refresh it, run bindings/generate.py.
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
            if (status != TALUS_OK) throw new TalusException(status, Decode(talus_last_error()));
        }}

        // The library's text is UTF-8, which the marshaller would read in the system's code page on Windows.
        internal static string Decode(byte* text)
        {{
            int length = 0;
            while (text[length] != 0) ++length;
            return System.Text.Encoding.UTF8.GetString(text, length);
        }}

{members}
    }}
}}
"""


def summary(comment: str) -> str:
    text = html.escape(" ".join(comment.split()), quote=False)
    lines = textwrap.wrap(f"<summary>{text}</summary>", 108) if text else []
    return "".join(f"/// {line}\n" for line in lines)


def escaped(name: str) -> str:
    return "@" + name if name in KEYWORDS else name


def untranslatable(node: Any) -> ValueError:
    return ValueError(f"cannot translate the {type(node).__name__} at {node.coord}")


class Binding:
    """Turns the header's declarations, in their order, into C#."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.names = dict(SCALARS)
        self.callbacks: set[str] = set()
        self.types: list[str] = []
        self.members: list[str] = []

    def type_name(self, node: Any) -> str:
        match node:
            case c_ast.PtrDecl(type=target):
                return self.type_name(target) + "*"
            case c_ast.TypeDecl(type=c_ast.IdentifierType(names=[name]) | c_ast.Struct(name=name)):
                return self.names[name]
        raise untranslatable(node)

    def parameter(self, node: Any) -> str:
        is_array = isinstance(node.type, c_ast.ArrayDecl)
        kind = self.type_name(node.type.type) + "*" if is_array else self.type_name(node.type)
        return f"{kind} {escaped(node.name)}"

    def field(self, node: Any) -> str:
        if node.bitsize:
            raise untranslatable(node)
        if isinstance(node.type, c_ast.ArrayDecl):
            return f"fixed {self.type_name(node.type.type)} {escaped(node.name)}[{node.type.dim.value}]"
        kind = self.type_name(node.type)
        # A struct that held a delegate could not be passed by pointer.
        return f"{'IntPtr' if kind in self.callbacks else kind} {escaped(node.name)}"

    def signature(self, name: str, function: Any) -> str:
        parameters = function.args.params
        if isinstance(parameters[0], c_ast.Typename) and self.type_name(parameters[0].type) == "void":
            parameters = []
        return f"{self.type_name(function.type)} {name}({', '.join(map(self.parameter, parameters))});"

    def add_constant(self, constant: Constant, comment: str) -> None:
        name, value = constant.name, constant.value
        is_status = name == "TALUS_OK" or name.startswith("TALUS_ERROR_")
        kind = "int" if is_status or int(value) < 0 else "uint" if int(value) < 2**32 else "ulong"
        self.members.append(f"{summary(comment)}public const {kind} {name} = {value};")

    def add_declaration(self, node: Any) -> None:
        name, docs = node.name, summary(self.header.comment_on(node))
        match node:
            case c_ast.Typedef(type=c_ast.TypeDecl(type=c_ast.Struct(decls=fields))):
                self.names[name] = name
                body = "".join(
                    f"{summary(self.header.comment_on(field))}public {self.field(field)};\n" for field in fields or ()
                )
                head = f"[StructLayout(LayoutKind.Sequential)]\npublic unsafe partial struct {name}"
                self.types.append(f"{docs}{head}\n{{\n{textwrap.indent(body, '    ')}}}")
            case c_ast.Typedef(type=c_ast.PtrDecl(type=c_ast.FuncDecl() as function)):
                self.names[name] = name
                self.callbacks.add(name)
                head = "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\npublic unsafe delegate"
                self.types.append(f"{docs}{head} {self.signature(name, function)}")
            case c_ast.Typedef(type=alias):
                self.names[name] = self.type_name(alias)
            case c_ast.Decl(type=c_ast.FuncDecl() as function):
                head = "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]\npublic static extern"
                self.members.append(f"{docs}{head} {self.signature(name, function)}")
            case _:
                raise untranslatable(node)


def raw_layer(header: Header) -> str:
    binding = Binding(header)
    for constant, comment in header.constants():
        binding.add_constant(constant, comment)
    for node in header.declarations():
        binding.add_declaration(node)
    return TEMPLATE.format(
        types=textwrap.indent("\n\n".join(binding.types), " " * 4),
        members=textwrap.indent("\n\n".join(binding.members), " " * 8),
    )
