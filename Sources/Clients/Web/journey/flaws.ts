// What the appliance found wrong with a photo. It has kept the photo, so the customer may go on with it.
import { button, h } from "../ui/dom";
import { type IconName, iconList } from "../ui/icons";
import type { Journey, Screen } from "./screen";

const steps = ["document", "selfie"] as const;
type Step = (typeof steps)[number];

const icons = {
  unreadable: "file",
  no_face: "face",
  several_faces: "face",
  too_small: "camera",
  blur: "camera",
  glare: "sun",
  dark: "sun",
} as const;
type Flaw = keyof typeof icons;

/** While another photo is on its way, the session's warnings are still about the one before. */
function flawsOf({ flow }: Journey, step: Step): Flaw[] {
  if (flow.draft.state(step) !== "completed" || flow.draft.notes[`excused.${step}`]) return [];
  const warning = (flaw: string) => `W_${step}_${flaw}`.toUpperCase();
  return (Object.keys(icons) as Flaw[]).filter((flaw) => flow.session.warnings.includes(warning(flaw)));
}

/**
 * The screen that offers to retake a photo, or undefined if no photo has a flaw that the customer has yet to
 * see.
 */
export function offerToRetake(journey: Journey): Screen | undefined {
  const step = steps.find((each) => flawsOf(journey, each).length > 0);
  return step && retake(step, flawsOf(journey, step));
}

function retake(step: Step, flaws: Flaw[]): Screen {
  return (journey) => {
    const { flow, t } = journey;
    const advice = flaws.map((flaw): [IconName, string] => [
      icons[flaw],
      t(flaw === "no_face" && step === "document" ? "flaw.no_portrait" : `flaw.${flaw}`),
    ]);
    const keepPhoto = async () => {
      flow.draft.notes[`excused.${step}`] = true;
      await flow.draft.save();
      journey.advance();
    };
    return {
      name: "flawed",
      step,
      emblem: ["camera", "warning"],
      title: t(`flaw.${step}`),
      lead: t("flaw.lead"),
      body: h("div", "vk-panel", iconList(advice)),
      actions: [
        button(t("flaw.retake"), () => journey.revisit(step)),
        button(t("flaw.keep"), keepPhoto, "secondary"),
      ],
    };
  };
}
