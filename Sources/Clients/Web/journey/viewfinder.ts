import { Camera } from "../capture/camera";
import { type Picture, readFile, sample } from "../capture/pictures";
import { flawIn, type Subject } from "../capture/quality";
import type { StepName } from "../core";
import { button, fill, h, setText } from "../ui/dom";
import { icon, notice } from "../ui/icons";
import type { Journey, Screen } from "./screen";

/** Hints are about what is inside the guide. */
export const guideZoom = 1.25;

/** The camera behind its guide, with a live hint. It runs until the screen goes. */
export function viewfinder(
  journey: Journey,
  subject: Subject,
  unavailable: (why: "refused" | "absent") => void,
) {
  const { t } = journey;
  const camera = new Camera(subject);
  const hint = h("p", { class: "vk-hint", role: "status" }, t("camera.starting"));
  const element = h("div", `vk-finder vk-${subject}-shape`, camera.video, h("div", "vk-guide"), hint);
  let last = "";
  let isStarting = false;

  async function start() {
    if (isStarting || document.hidden || camera.isLive) return;
    isStarting = true;
    const state = await camera.start();
    isStarting = false;
    if (state === "ready") setText(hint, "");
    else if (isShown()) unavailable(state);
  }
  const timer = setInterval(() => {
    if (!camera.isLive) return;
    const flaw = flawIn(sample(camera.frame(480, guideZoom)), subject) ?? "good";
    // Show a hint only when two samples in a row agree, so that it does not flicker.
    if (flaw === last) setText(hint, t(`hint.${(element.dataset.hint = flaw)}`));
    last = flaw;
  }, 350);
  // A phone takes the camera from a page that goes to the background.
  document.addEventListener("visibilitychange", start);
  const isShown = journey.whileShown(() => {
    clearInterval(timer);
    document.removeEventListener("visibilitychange", start);
    camera.stop();
  });
  void start();
  return { element, camera };
}

/** A button that opens the phone's files, and the place where a file's refusal is explained. */
export function filePicker(
  journey: Journey,
  subject: Subject,
  longest: number,
  kind: string,
  use: (picture: Picture) => unknown,
) {
  const { t, flow } = journey;
  const rules = { takesPdf: subject !== "face", longest, maximumBytes: flow.config.limits.upload_bytes };
  const accept = rules.takesPdf ? "image/*,.heic,application/pdf" : "image/*,.heic";
  const input = h("input", { type: "file", accept, capture: subject === "face" && "user", hidden: true });
  const errorBox = h("div");
  input.onchange = async () => {
    const file = input.files?.[0];
    const picture = file && (await readFile(file, rules));
    input.value = "";
    fill(errorBox);
    if (typeof picture === "object") use(picture);
    else if (picture) {
      const key = picture === "type" && !rules.takesPdf ? "file.picture" : (`file.${picture}` as const);
      fill(errorBox, notice("danger", t(key, { size: Math.ceil(rules.maximumBytes / 2 ** 20) })));
    }
  };
  return [errorBox, input, button([icon("file"), t("camera.file")], () => input.click(), kind)];
}

/** Says how to allow the camera, and offers the way on without it. */
export function cameraRefused(journey: Journey, step: StepName, again: Screen, without: Screen): void {
  journey.flow.report.error(step, "E_PERM_CAMERA", "The camera was refused.");
  journey.show(({ t, options: { openSettings } }) => ({
    name: "camera-refused",
    step,
    emblem: ["noCamera", "warning"],
    title: t("refused.title"),
    lead: t("refused.lead"),
    body:
      !openSettings &&
      h(
        "ol",
        "vk-panel vk-steps",
        (["refused.first", "refused.second", "refused.third"] as const).map((key) => h("li", {}, t(key))),
      ),
    actions: [
      openSettings && button(t("refused.settings"), openSettings),
      button(t("retry"), () => journey.show(again), openSettings ? "secondary" : "primary"),
      button(t("refused.without"), () => journey.show(without), "secondary"),
    ],
  }));
}
