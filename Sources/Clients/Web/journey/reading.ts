// Has the appliance look at a side of the document while the customer still holds it.
import type { Picture } from "../capture/pictures";
import { button, h, setText } from "../ui/dom";
import { flawsIn, retakeView } from "./flaws";
import { documentType, expected } from "./prefill";
import type { Journey, Screen } from "./screen";
import { keep, keptFront, type PhotoFacts, type Shot } from "./shots";
import { preview } from "./viewfinder";

/**
 * Keeps a photo, once the appliance has read it or the customer will wait no longer. Nothing here stops her: with
 * no network or no picture worker she goes on, and types. `again` is the screen that takes it again.
 */
export async function readAndKeep(
  journey: Journey,
  shot: Shot,
  picture: Picture,
  facts: PhotoFacts,
  again: Screen,
) {
  const { flow } = journey;
  const subject = shot.step === "document" && expected(documentType(flow), shot.field);
  const hasNoReader = shot.name === "back" && keptFront(flow)?.reading?.analysed === false;
  if (!subject || hasNoReader || flow.isOffline) return keep(journey, shot, picture, facts);

  const sending = flow.sendForReading(picture.bytes, subject);
  let isSettled = false;
  const settle = (reading?: PhotoFacts["reading"]) => {
    if (isSettled) return;
    isSettled = true;
    sending.stop();
    const goOn = () =>
      journey.attempt(() => keep(journey, shot, picture, { ...facts, upload: sending.file.upload, reading }));
    const flaws = flawsIn(reading?.warnings ?? [], "document");
    // A white or black table counts as glare or darkness, and is no reason to retake what could be read.
    const isOnlyLight = flaws.every((flaw) => flaw === "glare" || flaw === "dark");
    if (flaws.length === 0 || (isOnlyLight && reading?.identity.document_number)) void goOn();
    else journey.show((shown) => retakeView(shown, "document", flaws, () => shown.show(again), goOn));
  };

  // It stands in for the camera's screen, with the still in place of the live picture.
  return journey.show(({ t }) => {
    const isShown = journey.whileShown();
    const status = h("span");
    void sending.reading.then((reading) => isShown() && settle(reading));
    journey.watch(() => {
      const percent = Math.floor((100 * sending.file.sent) / sending.file.size);
      setText(status, percent < 100 ? t("reading.upload", { percent }) : t("reading.wait"));
      if (flow.isOffline) setTimeout(() => isShown() && settle());
    });
    return {
      name: shot.name,
      step: shot.step,
      title: t(`${shot.name}.title`),
      lead: t("reading.lead"),
      body: [
        preview(picture, t(`${shot.name}.title`)),
        h("p", "vk-reading", h("span", "vk-spinner"), status),
      ],
      actions: button(t("reading.skip"), () => settle(), "secondary"),
    };
  });
}
