"""Python's keywords and the words of its enums, with their help.

A member's comment tells its type. One that starts with "A `TALUS_ORDER_`: " takes the constants with that prefix, and
one that starts with "1 if", "1 for", "1 to" or "1, the default" is a switch. Only a comment's first paragraph becomes
help, so the later ones are for what holds in C alone.
"""

import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from c_header import Header
from pycparser import c_ast

# Each class, with its C struct and its own help.
CLASSES = {
    "FieldOptions": ("talus_field_options", "`Field` and `Field.flat`. Units are SI, and angles are radians."),
    "BodyOptions": ("talus_body_options", "`Field.add_body` and `Body.set_options`."),
    "ForceOptions": ("talus_force_options", "`Body.enable_forces`. Each of the four parts is on by default."),
    "SleepOptions": ("talus_sleep_options", "`SleepController`."),
    "ExchangeOptions": ("talus_exchange_options", "`Exchange`. Both radii are required."),
}
# The enums that are arguments rather than options, and their names in Python.
OTHER_ENUMS = {
    "TALUS_JOINT_": "JointKind",
    "TALUS_PRESET_": "Preset",
    "TALUS_REMOVAL_": "Removal",
    "TALUS_TERM_": "TermKind",
    "TALUS_WINDOW_": "Window",
}


class Keyword(NamedTuple):
    name: str
    annotation: str
    help: str


# The package fills these members itself, from other arguments or keywords.
HIDDEN = re.compile(r"struct_size|reserved\d*|width|height|cell_size|origin_y|material_count|has_keep_above_z")
# It converts these by hand, in `_options.py` and `_sleep.py`. In the help, {} stands for the member's own.
CONVERTED = {
    "origin_x": Keyword("origin", "ArrayLike", "Where sample (0, 0) is, along the columns' axis and the rows'."),
    "materials": Keyword("materials", "Sequence[Material | Preset]", "{}"),
    "neighbours": Keyword("neighbours", "int | None", "{} That default is None."),
    "max_iterations": Keyword("max_iterations", "int | None", "{} That default is None."),
    "keep_above_z": Keyword("keep_above_z", "float | None", "{} The default is None."),
    "period": Keyword("period", "tuple[float, float, float]", "{}"),
}
SCALARS = {"double": "float", "int32_t": "int", "uint32_t": "int", "int64_t": "int", "uint64_t": "int"}
ENUM = re.compile(r"A `(TALUS_\w+_)`: ")
SWITCH = re.compile(r"1( if| for| to|, the default)\b")
ORIGIN = "Generated from include/talus.h by bindings/generate.py."


def members(header: Header, class_name: str) -> Iterator[tuple[Any, str]]:
    """Each member that has a keyword, with its comment."""
    for member in header.structs()[CLASSES[class_name][0]]:
        if not HIDDEN.fullmatch(member.name):
            yield member, header.comment_on(member)


def prefixes(header: Header, class_name: str) -> dict[str, str]:
    """The prefix of the constants, for each member that is an enum."""
    return {it.name: match[1] for it, comment in members(header, class_name) if (match := ENUM.match(comment))}


def enum_names(header: Header) -> dict[str, str]:
    used = (prefix for name in CLASSES for prefix in prefixes(header, name).values())
    return {prefix: prefix.removeprefix("TALUS_").title().replace("_", "") for prefix in used} | OTHER_ENUMS


def words(header: Header, prefix: str) -> dict[str, str]:
    """The comment on each constant with this prefix, by the quoted word that stands for it."""
    chosen = ((it.name, comment) for it, comment in header.constants() if it.name.startswith(prefix))
    if found := {f'"{name.removeprefix(prefix).lower()}"': comment for name, comment in chosen}:
        return found
    raise ValueError(f"no constant starts with {prefix}")


def help_of(header: Header, comment: str) -> str:
    """The comment's first paragraph, with words in place of constants."""
    text = comment.partition("\n")[0]
    for prefix in enum_names(header):
        text = re.sub(rf"`{prefix}(\w+)`", lambda match: f'"{match[1].lower()}"', text)
    if "TALUS_" in text:
        raise ValueError(f"Python has no word for a constant here, so move it to a second paragraph: {text}")
    return text


def keyword(header: Header, member: Any, comment: str) -> Keyword:
    if not comment:
        raise ValueError(f"the option {member.name} needs a comment, which is its help")
    if enum := ENUM.match(comment):
        text = help_of(header, comment[enum.end() :])
        choices = "".join(f"\n- {word}: {help_of(header, it)}" for word, it in words(header, enum[1]).items())
        return Keyword(member.name, enum_names(header)[enum[1]], f"{text[0].upper()}{text[1:]}\n{choices}")
    text = help_of(header, comment)
    if converted := CONVERTED.get(member.name):
        return converted._replace(help=converted.help.format(text))
    match member.type:
        case c_ast.ArrayDecl():
            return Keyword(member.name, "ArrayLike", text)
        case c_ast.TypeDecl(type=c_ast.IdentifierType(names=["uint32_t"])) if SWITCH.match(text):
            text = re.sub(r"(?<![\w.,^-])[01](?!\w|[.,]\d)", lambda digit: str(digit[0] == "1"), text)
            return Keyword(member.name, "bool", text)
        case c_ast.TypeDecl(type=c_ast.IdentifierType(names=[kind])) if kind in SCALARS:
            return Keyword(member.name, SCALARS[kind], text)
    raise ValueError(f"Python has no type for the option {member.name}: convert it by hand, and list it in CONVERTED")


def docstring(text: str) -> str:
    lines = [
        textwrap.fill(line, 110, subsequent_indent="  " if line.startswith("- ") else "") for line in text.split("\n")
    ]
    body = "\n".join(lines)
    return textwrap.indent(f'"""{body}\n"""' if "\n" in body else f'"""{body}"""', "    ")


def enums_module(header: Header) -> str:
    lines = [f'"""The words that stand for C\'s constants. {ORIGIN}"""', "", "from typing import Literal", ""]
    lines += [f"{name} = Literal[{', '.join(words(header, prefix))}]" for prefix, name in enum_names(header).items()]
    lines += ["", "# For each class of keywords, the prefix of the constants of each keyword that takes a word."]
    lines += ["PREFIXES = {"]
    for name in CLASSES:
        if entries := [f'        "{member}": "{prefix}",' for member, prefix in prefixes(header, name).items()]:
            lines += [f'    "{name}": {{', *entries, "    },"]
    return "\n".join([*lines, "}", ""])


def keywords_module(header: Header) -> str:
    classes = {name: [keyword(header, *member) for member in members(header, name)] for name in CLASSES}
    named = {word for listed in classes.values() for it in listed for word in re.findall(r"\w+", it.annotation)}
    lines = [
        f'"""The keywords that stand for C\'s options. {ORIGIN}"""',
        "",
        "from collections.abc import Sequence",
        "from typing import TypedDict",
        "",
        "from ._arrays import ArrayLike",
        "from ._enums import (",
        *(f"    {name}," for name in sorted(named & set(enum_names(header).values()))),
        ")",
        "from ._materials import Material",
    ]
    for name, keywords in classes.items():
        lines += [
            "",
            "",
            f"class {name}(TypedDict, total=False):",
            docstring(f"The keywords of {CLASSES[name][1]}"),
            "",
        ]
        lines += [f"    {it.name}: {it.annotation}\n{docstring(it.help)}" for it in keywords]
    return "\n".join([*lines, ""])
