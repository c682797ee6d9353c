"""A customer's phone: Chromium at 360 by 740, read and touched through the words on its screen.

VITAKYC_AXE names axe.min.js, to audit each screen. VITAKYC_SCREENS names a folder for a picture of each.
"""
import base64
import json
import os
import time
from pathlib import Path

from selenium.webdriver.common.by import By

from support.system import ROOT
from support.tokens import lifetime

SCENES = (Path(__file__).parent / "scenes.js").read_text()
FORM = {"document_number": "04815260", "given_name": "Essai", "family_name": "Exemple"}
BIRTH = {"day": "4", "month": "7", "year": "1991"}
AUDIT = """
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
    axe.run(".vk", {runOnly}).then(({violations}) =>
      arguments[0](violations.map(({id, nodes}) => [id, nodes.map((node) => node.html)])));"""


class Camera:
    def __init__(self, driver, film=None):
        self.driver, self.film = driver, film

    def picture(self, scene, **changes):
        return base64.b64decode(
            self.driver.execute_script(f"{SCENES}; return drawScene(...arguments)", scene, changes)
        )

    def point_at(self, scene, **changes):
        """Counts from the next time that the camera is opened."""
        frames = self.picture(scene, **changes) * 2
        if scene == "moving face":
            # At 30 frames a second, in a cycle that no pause of the journey is a multiple of.
            frames = b"".join(self.picture("face", turn=turn / 4) * 4 for turn in range(-4, 5))
        self.film.with_suffix(".new").write_bytes(frames)
        self.film.with_suffix(".new").replace(self.film)


class Phone:
    def __init__(self, camera, link, customer, locale):
        self.camera, self.driver, self.link, self.customer = camera, camera.driver, link, customer
        self.origin, self.token = f"https://localhost:{link.port}", customer.token()
        self.meanwhile = lambda: time.sleep(0.1)
        self.speak(locale)

    def __enter__(self):
        self.resize(360, 740)
        self.allow_camera("granted")
        return self

    def __exit__(self, *_):
        """No test may break the CSP, raise an error in the page, or reach another origin."""
        self.driver.get("about:blank")
        console = self.driver.get_log("browser")
        events = [json.loads(each["message"])["message"] for each in self.driver.get_log("performance")]
        urls = [
            each["params"]["request"]["url"]
            for each in events
            if each["method"] == "Network.requestWillBeSent"
        ]
        assert not [each for each in console if each["source"] != "network"]
        assert urls and not [
            url for url in urls if not url.startswith((self.origin + "/", "blob:", "data:", "chrome"))
        ]

    def speak(self, locale):
        self.locale = locale
        self.texts = json.loads((ROOT / f"Sources/Web/locales/{locale}.json").read_text())

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def allow_camera(self, setting):
        permission = {"origin": self.origin, "permission": {"name": "camera"}, "setting": setting}
        self.driver.execute_cdp_cmd("Browser.setPermission", permission)

    def open_link(self, token=None, query=""):
        self.driver.get(f"{self.origin}/kyc/start?t={token or self.token}&lang={self.locale}{query}")
        return self

    def reload(self):
        """Once the page has finished storing, which takes less time than a thumb needs to get there."""
        self.until(lambda: len({self.stored() for _ in range(4)}) == 1, "rest")
        self.driver.refresh()

    def network(self, is_up):
        self.link.is_down = not is_up
        self.link.hang_up()
        if is_up:
            self.run("dispatchEvent(new Event('online'))")

    def expire_token(self):
        self.link.replaced[f"Bearer {self.token}"] = f"Bearer {self.customer.token(**lifetime(-1000, -100))}"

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
        self.until(lambda: self.texts.get(key, key) in self.text, key)
        return self

    def shows(self, screen, picture=None):
        """Waits for a screen, and checks what holds of every one."""
        self.until(lambda: self.run("return document.querySelector('.vk')?.dataset.screen") == screen, screen)
        assert self.run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth")
        if axe := os.environ.get("VITAKYC_AXE"):
            if not self.run("return !!window.axe"):
                self.driver.execute_cdp_cmd("Runtime.evaluate", {"expression": Path(axe).read_text()})
            assert self.driver.execute_async_script(AUDIT) == []
        if folder := os.environ.get("VITAKYC_SCREENS"):
            shot = self.driver.execute_cdp_cmd("Page.captureScreenshot", {"captureBeyondViewport": True})
            Path(folder, f"{self.locale}-{picture or screen}.png").write_bytes(base64.b64decode(shot["data"]))
        return self

    def press(self, key):
        label = self.texts.get(key, key)
        path = f'//*[self::button or self::a][normalize-space()="{label}" or @aria-label="{label}"]'
        self.until(lambda: self.driver.find_elements(By.XPATH, path), key)[-1].click()
        return self

    def type(self, **values):
        for name, value in values.items():
            self.find(f"[name={name}]").clear()
            self.find(f"[name={name}]").send_keys(value)
        return self

    def choose_file(self, path):
        self.find("input[type=file]").send_keys(str(path))
        return self

    def accept(self):
        self.shows("consent").find("[name=consent]").click()
        return self.press("consent.start")

    def photograph(self, screen, then=None):
        """`then` is the scene for the camera's next opening."""
        self.reads("hint.good").shows(screen).press("camera.take").shows("confirm", f"{screen}-taken")
        if then:
            self.camera.point_at(then)
        return self.press("photo.use")

    def pose_slowly(self):
        self.press("liveness.slow").reads("hint.good").shows("poses", "poses-by-button")
        for number in range(1, 9):
            self.reads(self.texts["liveness.count"].format(position=number, count=8)).press("camera.take")
        return self

    def stored(self):
        """Every byte in the page's IndexedDB, keys included."""
        return self.result(
            """new Promise((done) => indexedDB.open("vitakyc").onsuccess = ({target}) => {
              const store = target.result.transaction("vault").objectStore("vault");
              const [keys, values] = [store.getAllKeys(), store.getAll()];
              const text = ({data}) => new TextDecoder("latin1").decode(data);
              values.onsuccess = () => done(keys.result.join() + values.result.map(text).join());
            })"""
        )

    def case(self):
        return self.customer.site.caller("core").get(f"/kyc/v1/cases/{self.customer.id}").json()

    def events(self, name):
        query = "SELECT payload FROM vitakyc.events WHERE session = %s AND name = %s"
        return [payload for payload, in self.customer.site.sql(query, self.customer.id, name)]
