"""A page in a browser, read and touched through the words on its screen.

VITAKYC_AXE names axe.min.js, to audit each screen. VITAKYC_SCREENS names a folder for a picture of each.
"""
import json
import os
import time
from pathlib import Path

from selenium.webdriver.common.by import By

from support.system import ROOT

AUDIT = """
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
    // The sticky bar half covers a button that is scrolled under it, which axe then finds too small.
    const bar = document.querySelector(".decide, .vk-actions");
    bar?.style.setProperty("position", "static");
    axe.run(".vk", {runOnly}).then(({violations}) => {
      bar?.style.removeProperty("position");
      arguments[0](violations.map(({id, nodes}) => [id, nodes.map((node) => node.html)]));
    });"""


class Page:
    """A subclass sets `locales`, the folder of its texts."""

    def __init__(self, driver, link, locale):
        self.driver, self.link, self.origin = driver, link, f"https://localhost:{link.port}"
        self.other_origins, self.picture_prefix = [], ""
        self.meanwhile = lambda: time.sleep(0.1)
        self.speak(locale)

    def __exit__(self, *_):
        """No test may break the CSP, raise an error in the page, or reach another origin."""
        self.driver.get("about:blank")
        assert self.driver.complaints([self.origin, *self.other_origins]) == []

    def speak(self, locale):
        self.locale = locale
        self.texts = json.loads((ROOT / f"Sources/Clients/Web/{self.locales}/{locale}.json").read_text())

    def resize(self, width, height):
        self.driver.resize(width, height)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def result(self, promise):
        return self.driver.execute_async_script(f"Promise.resolve({promise}).then(arguments[0])")

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), selector)[0]

    @property
    def text(self):
        return self.run("return document.body.innerText")

    def until(self, probe, what):
        deadline = time.monotonic() + 30
        while not (found := probe()):
            assert time.monotonic() < deadline, f"no {what}; the screen reads {self.text!r}"
            self.meanwhile()
        return found

    def reads(self, key):
        words = self.texts.get(key, key)
        if not self.driver.reads_isolates:
            words = words.replace("\u2068", "").replace("\u2069", "")
        # Firefox gives no text if the page is left while it is read.
        self.until(lambda: words in (self.text or ""), key)
        return self

    def shows(self, screen, picture=None):
        """Waits for a screen, and checks what holds of every one."""
        self.until(lambda: self.run("return document.querySelector('.vk')?.dataset.screen") == screen, screen)
        assert self.run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth")
        if axe := os.environ.get("VITAKYC_AXE"):
            if not self.run("return !!window.axe"):
                self.driver.execute_cdp_cmd("Runtime.evaluate", {"expression": Path(axe).read_text()})
            self.driver.set_script_timeout(300)
            assert self.driver.execute_async_script(AUDIT) == []
        if folder := os.environ.get("VITAKYC_SCREENS"):
            name = f"{self.picture_prefix}{self.locale}-{picture or screen}.png"
            Path(folder, name).write_bytes(self.screenshot())
        return self

    def screenshot(self):
        return self.driver.picture(is_whole_page=True)

    def press(self, key):
        label = self.texts.get(key, key)
        path = f'//*[self::button or self::a][normalize-space()="{label}" or @aria-label="{label}"]'
        button = self.until(lambda: self.driver.find_elements(By.XPATH, path), key)[-1]
        # WebDriver would not scroll to a button that lies under the sticky bar.
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", button)
        button.click()
        return self

    def type(self, **values):
        for name, value in values.items():
            self.find(f"[name={name}]").clear()
            if value:
                self.find(f"[name={name}]").send_keys(value)
        return self

    def download_in(self, folder, pattern):
        """Firefox makes an empty file first, and puts the whole one in its place."""
        return self.until(lambda: [file for file in folder.glob(pattern) if file.stat().st_size], pattern)[0]

    def choose_file(self, path):
        self.find("input[type=file]").send_keys(str(path))
        return self
