import type { Screen } from "../app/router";
import { t } from "../app/texts";
import { heading } from "../widgets/parts";
import { holdsCard } from "./holds";
import { purgesCard } from "./purges";

export function retentionScreen(): Screen {
  return {
    title: t("nav.retention"),
    body: [heading(t("nav.retention"), t("retention.lead")), purgesCard(), holdsCard()],
  };
}
