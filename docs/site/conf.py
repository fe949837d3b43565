"""Sphinx's settings. The pages are plain Markdown, so what only the site needs is added here as they are read."""

import posixpath
import re
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent

project = html_title = "Talus"
extensions = ["myst_parser", "autoapi.extension"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
default_role = "code"
html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["width.css"]
html_show_copyright = False
html_copy_source = False
maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"
python_use_unqualified_type_names = True

myst_heading_anchors = 4
myst_enable_extensions = ["attrs_inline"]

# AutoAPI reads the source, so the site needs no build of the library. It finds inherited members through the path.
sys.path.insert(0, str(HERE.parents[1] / "python"))
autoapi_dirs = [HERE.parents[1] / "python" / "talus_soil"]
autoapi_ignore = ["*/_native/*"]
autoapi_root = "docs/reference/python"
autoapi_options = ["members", "undoc-members", "inherited-members", "imported-members", "show-module-summary"]
autoapi_python_class_content = "both"
autoapi_add_toctree_entry = False
# It cannot follow the private modules' imports of type aliases, which have no pages anyway.
suppress_warnings = ["autoapi.python_import_resolution"]

LINK = re.compile(r"\]\(([^)#:]+)(#[^)]*|)\)")


def generated_page(source: str) -> str | None:
    """The page of the reference that is generated from a file of the checkout."""
    folder, name = posixpath.split(source)
    if source.startswith("include/"):
        return f"docs/reference/native/{name.replace('_', '__').replace('.', '_8')}.html"
    if source.startswith("python/talus_soil/"):
        return f"docs/reference/{folder if name == '__init__.py' else source.removesuffix('.py')}/index.html"
    return None


def prepare_page(app: Any, page: str, text: list[str]) -> None:
    """Points each link to a header or a Python module at its generated page, and gives the README the contents."""
    folder = posixpath.dirname(page) or "."

    def redirect(link: re.Match[str]) -> str:
        generated = generated_page(posixpath.normpath(posixpath.join(folder, link[1])))
        return f"]({posixpath.relpath(generated, folder)}{link[2]}){{.external}}" if generated else link[0]

    text[0] = LINK.sub(redirect, text[0])
    if page == root_doc:
        text[0] += f"\n```{{eval-rst}}\n{(HERE / 'contents.rst').read_text()}```\n"


def setup(app: Any) -> None:
    app.connect("source-read", prepare_page)
