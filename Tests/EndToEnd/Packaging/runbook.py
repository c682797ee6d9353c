"""Runs the commands of a page under docs/ as they are printed."""
import re

from support.system import ROOT


class Runbook:
    def __init__(self, page):
        parts = re.split(r"^#+ (?:\d+\. )?(.*)\n(?=\n)", (ROOT / "docs" / page).read_text(), flags=re.M)
        self.sections = dict(zip(parts[1::2], parts[2::2]))
        self.steps = re.findall(r"^## \d+\. (.*)", (ROOT / "docs" / page).read_text(), re.M)

    def blocks(self, heading, language):
        """The page's example addresses, 192.0.2.N, become 127.0.0.N. Nothing else is changed."""
        found = re.findall(rf"^```{language}\n(.*?)^```", self.sections[heading], re.M | re.S)
        assert found, f'"{heading}" has no {language} block'
        return [block.replace("192.0.2.", "127.0.0.") for block in found]

    def follow(self, heading, machine, **options):
        return machine.shell("".join(self.blocks(heading, "sh")), **options)
