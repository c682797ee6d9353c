"""Every link to the manual leads somewhere, in the repository and in what the two packages install."""
import gzip
import os
import re
from pathlib import Path

import pytest

from support.system import BINARY, ROOT, run

CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.M | re.S)
LINK = re.compile(r"\]\((?!https?:)([^)\s]+)\)")
PAGE = r"[\w/.-]+\.(?:md|yaml)(?:#[\w-]+)?"


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """The names that GitHub and most other viewers give to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(start: Path, link: str) -> bool:
    """Follows a link that is relative to the folder `start`."""
    name, _, anchor = link.partition("#")
    target = start / name
    return target.exists() and (not anchor or anchor in anchors(target))


def broken_links(pages: list[Path]) -> list[str]:
    return [
        f"{page}: {link}" for page in pages for link in LINK.findall(prose(page))
        if not leads_somewhere(page.parent, page.name + link if link.startswith("#") else link)]


def broken_mentions(files: list[Path], pattern: str, start: Path) -> list[str]:
    """Pages that are named outside a link: in a comment, a message, a unit or a man page."""
    mentions = [(file, name) for file in files for name in re.findall(pattern, text_of(file))]
    assert mentions, f"nothing matches {pattern}"
    return [f"{file}: {name}" for file, name in mentions if not leads_somewhere(start, name)]


def text_of(file: Path) -> str:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    # A man page writes a hyphen with a backslash before it.
    return content.decode(errors="replace").replace("\\-", "-")


def test_a_missing_page_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# 1. The `lock`\n[a](#1-the-lock) [b](#key) [c](gone.md)\n```\n# key\n```\n")
    assert broken_links([page]) == [f"{page}: #key", f"{page}: gone.md"]


def test_links_in_the_repository():
    names = run("git", "ls-files", "-z", cwd=ROOT).stdout.split("\0")
    files = [ROOT / name for name in names if (ROOT / name).is_file()]
    assert broken_links([file for file in files if file.suffix == ".md"]) == []
    assert broken_mentions(files, rf"\bdocs/{PAGE}", ROOT) == []
    assert broken_mentions([ROOT / "docs/openapi.yaml"], PAGE, ROOT / "docs") == []


@pytest.mark.parametrize("folder, package", [("package", "vitakyc"), ("pictures", "vitakyc-pictures")])
def test_links_in_the_installed_tree(tmp_path, folder, package):
    # The picture worker's program is only copied, so any executable can stand in for it.
    program = BINARY if package == "vitakyc" else "/usr/bin/true"
    run(ROOT / "systemd" / folder / "install-files", program, "/usr", tmp_path)
    manual = tmp_path / "usr/share/doc" / package
    assert {page.relative_to(manual) for page in manual.rglob("*.md")} == {
        page.relative_to(ROOT / "docs") for page in (ROOT / "docs").rglob("*.md")}
    files = [file for file in tmp_path.rglob("*") if file.is_file() and not os.access(file, os.X_OK)]
    assert broken_links([file for file in files if file.suffix == ".md"]) == []
    assert broken_mentions(files, rf"/(usr/share/doc/vitakyc{PAGE})", tmp_path) == []
