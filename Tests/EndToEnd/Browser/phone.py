"""A customer's phone: Chromium at 360 by 740, with a camera."""
import base64
from pathlib import Path

from page import Page
from support.tokens import lifetime

SCENES = (Path(__file__).parent / "scenes.js").read_text()
FORM = {"document_number": "04815260", "given_name": "Essai", "family_name": "Exemple"}
BIRTH = {"day": "4", "month": "7", "year": "1991"}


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


class Phone(Page):
    locales = "locales"

    def __init__(self, camera, link, customer, locale):
        super().__init__(camera.driver, link, locale)
        self.camera, self.customer, self.token = camera, customer, customer.token()

    def __enter__(self):
        # Tests share one browser, and an earlier one may have had the same port.
        everything = {"origin": self.origin, "storageTypes": "all"}
        self.driver.execute_cdp_cmd("Storage.clearDataForOrigin", everything)
        self.resize(360, 740)
        self.allow_camera("granted")
        return self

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

    def pose_to_the_review(self):
        """The film is a loop, so the photos can catch the head in one pose, and be asked for again."""
        still, review = self.texts["liveness.still"], self.texts["review.title"]
        self.pose_slowly().until(lambda: still in self.text or review in self.text, "end of the poses")
        return self.pose_slowly() if still in self.text else self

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
