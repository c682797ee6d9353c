import { button, fill, h } from "../ui/dom";
import { notice } from "../ui/icons";
import { exit } from "./endings";
import type { Screen } from "./screen";

/** Shown only where the app supplies a reader, or where the product needs a chip that this browser cannot read. */
export const chip: Screen = (journey) => {
  const { flow, t } = journey;
  const { chipReader } = journey.options;
  const refusal = flow.refusals.get("nfc");
  const errorBox = h(
    "div",
    {},
    refusal && notice("danger", t(refusal.status === 409 ? "chip.required" : "chip.failed")),
  );
  const isShown = journey.whileShown();
  const common = { name: "chip", step: "nfc", back: journey.backFrom("nfc") } as const;
  if (!chipReader) {
    const actions = exit(journey, { type: "cancelled", isResumable: true });
    return {
      ...common,
      emblem: ["chip", "warning"],
      title: t("chip.app_title"),
      lead: t("chip.app_lead"),
      actions,
    };
  }

  const record = async (body: Record<string, unknown>) => {
    await flow.record("nfc", body);
    if (isShown()) await journey.advanceOnceSent();
  };
  const read = async () => {
    const { challenge } = await flow.challenge("nfc");
    if (!isShown()) return;
    const body = await chipReader({ challenge, identity: flow.draft.answers.identity ?? {} }).catch(
      () => undefined,
    );
    if (body) await record(body);
    else fill(errorBox, notice("danger", t("chip.failed")));
  };
  const skip = () => record({ skip: errorBox.firstChild ? "unreadable" : "no_chip" });
  return {
    ...common,
    emblem: ["chip", "brand"],
    title: t("chip.title"),
    lead: t("chip.lead"),
    body: errorBox,
    actions: [button(t("chip.read"), () => journey.attempt(read)), button(t("chip.skip"), skip, "secondary")],
  };
};
