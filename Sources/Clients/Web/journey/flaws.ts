// What the appliance found wrong with a photo. It refuses no photo, so the customer may go on with it.
import { button, h } from "../ui/dom";
import { type IconName, iconList } from "../ui/icons";
import type { Journey, Screen } from "./screen";
import type { View } from "./shell";

const steps = ["document", "selfie"] as const;
type Step = (typeof steps)[number];

const icons = {
  wrong_document: "card",
  wrong_side: "redo",
  unreadable: "file",
  no_face: "face",
  several_faces: "face",
  too_small: "camera",
  blur: "camera",
  glare: "sun",
  dark: "sun",
  illegible: "card",
} as const;
type Flaw = keyof typeof icons;

/** The wrong document or side is said alone, since advice on how to photograph it would only mislead. */
export function flawsIn(warnings: string[], step: Step): Flaw[] {
  const flaws = (Object.keys(icons) as Flaw[]).filter((flaw) =>
    warnings.includes(`W_${step}_${flaw}`.toUpperCase()),
  );
  return flaws[0]?.startsWith("wrong_") ? [flaws[0]] : flaws;
}

/** While another photo is on its way, the session's warnings are still about the one before. */
function flawsOf({ flow }: Journey, step: Step): Flaw[] {
  if (flow.draft.state(step) !== "completed" || flow.draft.notes[`excused.${step}`]) return [];
  return flawsIn(flow.session.warnings, step);
}

/**
 * The screen that offers to retake a photo, or undefined if no photo has a flaw that the customer has yet to
 * see.
 */
export function offerToRetake(journey: Journey): Screen | undefined {
  const step = steps.find((each) => flawsOf(journey, each).length > 0);
  if (!step) return undefined;
  const flaws = flawsOf(journey, step);
  const keepPhoto = async () => {
    journey.flow.draft.notes[`excused.${step}`] = true;
    await journey.flow.draft.save();
    journey.advance();
  };
  return () => retakeView(journey, step, flaws, () => journey.revisit(step), keepPhoto);
}

export function retakeView(
  { flow, t }: Journey,
  step: Step,
  flaws: Flaw[],
  retake: () => void,
  keep: () => unknown,
): View {
  const advice = flaws.map((flaw): [IconName, string] => [
    icons[flaw],
    t(flaw === "no_face" && step === "document" ? "flaw.no_portrait" : `flaw.${flaw}`),
  ]);
  const isWrong = flaws[0]?.startsWith("wrong_");
  const willType = flaws.includes("illegible") && flow.draft.state("identity") === "pending";
  return {
    name: "flawed",
    step,
    emblem: ["camera", "warning"],
    title: t(isWrong ? "flaw.wrong" : `flaw.${step}`),
    lead: isWrong ? undefined : t("flaw.lead"),
    body: h("div", "vk-panel", iconList(advice)),
    actions: [
      button(t("flaw.retake"), retake),
      button(t(willType ? "flaw.type" : "flaw.keep"), keep, "secondary"),
    ],
  };
}
