// Going on by phone: a QR code holds a short single-use link, and this device follows the session until it ends.
import { asKycError, type ShortLink, type StepName } from "../core";
import { button, type Child, fill, h, pause, setText } from "../ui/dom";
import { notice } from "../ui/icons";
import { qrCode } from "../ui/qr";
import type { Journey, Screen } from "./screen";

const pollInterval = 3000;

/** A computer's camera is poor for a card, where it has one at all. */
export function isDesktop(): boolean {
  return screen.width >= 768 && !matchMedia("(pointer: coarse)").matches;
}

export function phoneButton(journey: Journey, step: StepName, kind: string): Child {
  return button(journey.t("handover.offer"), () => journey.show(handover(journey, step)), kind);
}

/** Asks for one link, which outlasts a change of language. `lacksCamera` says why the customer was sent here. */
export function handover({ flow }: Journey, step: StepName, lacksCamera = false): Screen {
  const issued = flow.shortLink();
  // The seconds are rounded down, and a new link is of use only once the token is renewed.
  const expired = issued.then(
    ({ expires_in }) => pause((expires_in + 1) * 1000),
    () => undefined,
  );
  const pending = () => flow.session.steps.filter(({ name }) => flow.draft.state(name) === "pending").length;
  const pendingAtFirst = pending();

  return (journey) => {
    const { t } = journey;
    const isShown = journey.whileShown();
    const code = h("div", "vk-handover", h("span", "vk-spinner"));
    const status = h("p", { class: "vk-count", role: "status" });
    const draw = async (link: ShortLink) => {
      const address = new URL(`${link.path}&lang=${journey.brand.locale}`, journey.options.apiBase);
      fill(code, qrCode(address.href, t("handover.code")));
      await expired;
      fill(code, notice("info", t("handover.expired")));
    };
    issued.then(draw, () => fill(code, notice("danger", t("handover.failed"))));
    journey.watch(() =>
      setText(status, t(pending() < pendingAtFirst ? "handover.going" : "handover.waiting")),
    );

    async function follow() {
      for (await pause(pollInterval); isShown(); await pause(pollInterval)) {
        if (!document.hidden) await flow.refresh();
      }
    }
    follow().catch((error) => (isShown() ? journey.fail(asKycError(error)) : undefined));

    // The phone may have changed the identity, on which the other screens depend.
    const stay = async () => {
      await flow.read("identity");
      if (isShown()) journey.advance();
    };
    return {
      name: "handover",
      step,
      title: t("handover.title"),
      lead: t(lacksCamera ? "handover.no_camera" : "handover.lead"),
      back: journey.backFrom(step),
      body: [code, status],
      actions: [
        button(t("handover.renew"), () => journey.show(handover(journey, step, lacksCamera)), "secondary"),
        button(t("handover.stay"), () => journey.attempt(stay), "link"),
      ],
    };
  };
}
