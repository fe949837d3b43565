"""A `Vector` property for each `double[3]` of a C struct, since C# reaches a fixed array only from unsafe code."""

import textwrap
from typing import Any

from c_header import Header
from csharp_raw import escaped, summary
from pycparser import c_ast

TEMPLATE = """\
// The structs' vectors, for code that is not unsafe. Generated from include/talus.h by bindings/generate.py.
using Talus.Safe;

namespace Talus
{{
{structs}
}}
"""

PROPERTY = """\
{docs}public Vector {name}
{{
    get {{ fixed (double* first = {field}) return *(Vector*)first; }}
    set {{ fixed (double* first = {field}) *(Vector*)first = value; }}
}}
"""


def is_vector(field: Any) -> bool:
    kind = field.type
    return isinstance(kind, c_ast.ArrayDecl) and kind.dim.value == "3" and kind.type.type.names == ["double"]


def vector_properties(header: Header) -> str:
    structs = []
    for name, fields in header.structs().items():
        body = "\n".join(
            PROPERTY.format(
                docs=summary(header.comment_on(field)),
                name=field.name.title().replace("_", ""),
                field=escaped(field.name),
            )
            for field in filter(is_vector, fields)
        )
        if body:
            structs.append(f"public unsafe partial struct {name}\n{{\n{textwrap.indent(body, '    ')}}}")
    return TEMPLATE.format(structs=textwrap.indent("\n\n".join(structs), "    "))
