"""Fails if the built site has a broken link or anchor, or if the manual is too long. Run it from the checkout's top."""

import os
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

MOST_WORDS = 20_000
UNCOUNTED = ("reference", "contributing")
NOT_PROSE = re.compile(r"^ *```.*?^ *```|<!--.*?-->|(?<=\])\([^)]*\)", re.DOTALL | re.MULTILINE)


class HtmlPage(HTMLParser):
    """A page's anchors and links. Sphinx checks those of Markdown, but not those that the generators add."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.links: set[str] = set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.anchors.update(value for name, value in attrs if value and name in ("id", "name"))
        self.links.update(value for name, value in attrs if value and name in ("href", "src"))


def broken_links(site: Path) -> list[str]:
    pages = {path: HtmlPage(path) for path in site.rglob("*.html")}
    if not pages:
        return [f"{site} has no pages"]
    broken = []
    for path, page in pages.items():
        for link in map(urlsplit, sorted(page.links)):
            target = Path(os.path.normpath(path.parent / unquote(link.path))) if link.path else path
            lacks_anchor = link.fragment and target in pages and unquote(link.fragment) not in pages[target].anchors
            if not link.scheme and (lacks_anchor or not target.exists()):
                broken.append(f"{path} has a broken link to {link.geturl()}")
    return broken


def count_words(page: Path) -> int:
    """A word is whatever stands between spaces or a table's bars and has a letter or a digit."""
    prose = NOT_PROSE.sub("", page.read_text(encoding="utf-8"))
    return sum(any(map(str.isalnum, word)) for word in prose.replace("|", " ").split())


def main() -> None:
    faults = broken_links(Path(sys.argv[1]))
    pages = [Path("README.md"), *(page for page in Path("docs").rglob("*.md") if page.parts[1] not in UNCOUNTED)]
    counts = {page: count_words(page) for page in sorted(pages)}
    print(f"The manual has {sum(counts.values()):,} words of prose, and may have {MOST_WORDS:,}.")
    if sum(counts.values()) > MOST_WORDS:
        faults += [f"{count:6,} {page}" for page, count in counts.items()]
        faults.append("The manual is too long. Move what is for looking up into docs/reference.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
