// The steps that are one or two photos: the document, the selfie and the proof of address.
import { draw, jpeg, type Picture, sample } from "../capture/pictures";
import { type Flaw, flawIn, type Subject } from "../capture/quality";
import type { Files } from "../core";
import { button, h } from "../ui/dom";
import { icon, notice } from "../ui/icons";
import type { Journey, Screen } from "./screen";
import type { TextKey } from "./texts";
import { cameraRefused, filePicker, guideZoom, viewfinder } from "./viewfinder";

export type PhotoStep = "document" | "selfie" | "proof_of_address";

interface Shot {
  step: PhotoStep;
  field: string;
  subject: Subject;
  /** The prefix of its keys in the locale files. */
  name: "front" | "back" | "passport" | "selfie" | "address";
}

export function shotsOf(journey: Journey, step: PhotoStep): [Shot, ...Shot[]] {
  if (step === "selfie") return [{ step, field: "image", subject: "face", name: "selfie" }];
  if (step === "proof_of_address") return [{ step, field: "file", subject: "page", name: "address" }];
  const front: Shot = { step, field: "front", subject: "card", name: "front" };
  return journey.flow.draft.answers.identity?.document_type === "passport"
    ? [{ ...front, name: "passport" }]
    : [front, { ...front, field: "back", name: "back" }];
}

/** Identifies the declared document, so that a stored front is not reused after the document has changed. */
function documentName({ flow }: Journey): string {
  const declared = flow.draft.answers.identity;
  return `${declared?.document_type} ${declared?.document_number}`;
}

export function photos(step: PhotoStep): Screen {
  return (journey) => {
    const [first, second] = shotsOf(journey, step);
    const hasFront = journey.flow.draft.notes.front === documentName(journey);
    return captureScreen(second && hasFront ? second : first)(journey);
  };
}

function captureScreen(shot: Shot, source: "camera" | "file" = "camera"): Screen {
  return (journey) => {
    const { flow, t } = journey;
    const { step, subject } = shot;
    const longest = subject === "face" ? 1280 : 2200;
    const check = (picture: Picture) => {
      const flaw = picture.canvas && flawIn(sample(draw(picture.canvas, 480, undefined, guideZoom)), subject);
      if (flaw) flow.report.poorCapture(step === "document" ? shot.field : step);
      journey.show(confirm(shot, picture, flaw, captureScreen(shot, source)));
    };
    const finder =
      source === "camera" &&
      viewfinder(journey, subject, (why) =>
        why === "refused"
          ? cameraRefused(journey, step, captureScreen(shot), captureScreen(shot, "file"))
          : journey.show(captureScreen(shot, "file")),
      );
    const take = async () => {
      if (!finder || !finder.camera.isLive) return;
      const canvas = finder.camera.frame(longest);
      check({ canvas, bytes: await jpeg(canvas) });
    };
    const refusal = flow.refusals.get(step)?.code;
    const reasons: Record<string, TextKey> = { E_UNSUPPORTED_MEDIA: "file.type", E_TOO_LARGE: "photo.large" };
    const isDone = flow.draft.state(step) !== "pending" && !refusal;

    return {
      name: shot.name,
      step,
      title: t(`${shot.name}.title`),
      lead: t(`${shot.name}.lead`),
      back:
        shot.name === "back"
          ? () => journey.show(captureScreen(shotsOf(journey, step)[0], source))
          : journey.backFrom(step),
      body: [
        refusal && notice("danger", t(reasons[refusal] ?? "photo.refused")),
        finder
          ? finder.element
          : h(
              "div",
              "vk-placeholder",
              icon(subject === "page" ? "file" : subject),
              h("p", {}, t("camera.absent")),
            ),
      ],
      actions: [
        finder && button([icon("camera"), t("camera.take")], take),
        // A face comes from a file only where there is no other way.
        (!finder || subject !== "face") &&
          filePicker(journey, subject, longest, finder ? "secondary" : "primary", check),
        isDone && button(t("keep"), () => journey.advance(), "link"),
      ],
    };
  };
}

function confirm(shot: Shot, picture: Picture, flaw: Flaw | undefined, again: Screen): Screen {
  return (journey) => {
    const { t } = journey;
    const { canvas } = picture;
    canvas?.setAttribute("role", "img");
    canvas?.setAttribute("aria-label", t(`${shot.name}.title`));
    const use = button(
      t(canvas ? "photo.use" : "continue"),
      () => keep(journey, shot, picture),
      flaw ? "secondary" : "primary",
    );
    const retake = button(t("photo.retake"), () => journey.show(again), flaw ? "primary" : "secondary");
    return {
      name: "confirm",
      step: shot.step,
      title: t(!canvas ? "photo.file" : shot.subject === "face" ? "photo.face" : "photo.readable"),
      lead: t(!canvas ? "photo.unseen" : shot.subject === "face" ? "photo.face_lead" : "photo.readable_lead"),
      back: () => journey.show(again),
      body: [
        canvas ? h("div", "vk-preview", canvas) : h("div", "vk-placeholder", icon("file")),
        flaw && notice("warning", t(`hint.${flaw}`)),
      ],
      actions: flaw ? [retake, use] : [use, retake],
    };
  };
}

/** The front is stored at once, so that a reload before the back does not ask for it again. */
async function keep(journey: Journey, shot: Shot, { bytes, canvas }: Picture): Promise<void> {
  const { draft } = journey.flow;
  const thumbnail = canvas && (await jpeg(draw(canvas, 240)));
  const files: Files = { [shot.field]: bytes };
  if (shot.name === "front") {
    await draft.keep("front", bytes);
    await draft.keep("front.thumbnail", thumbnail);
    draft.notes.front = documentName(journey);
    await draft.save();
    return journey.revisit("document");
  }
  if (shot.name === "back") {
    const front = await draft.kept("front");
    delete draft.notes.front;
    if (!front) return journey.revisit("document");
    files.front = front;
    await draft.keep("thumbnail.front", await draft.kept("front.thumbnail"));
  }
  await draft.keep(`thumbnail.${shot.field}`, thumbnail);
  delete draft.notes[`excused.${shot.step}`];
  await journey.flow.record(shot.step, {}, files);
  if (shot.name === "back") await draft.keep("front");
  journey.advance();
}
