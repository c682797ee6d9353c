// The forms that decide a case, confirm a decision or acknowledge an alert.
import { type Child, fill, h } from "../../ui/dom";
import type { Case, CustomerReason, DecisionKind } from "../api/cases";
import { idempotentPoster } from "../api/http";
import { isRefusal } from "../api/refusal";
import { go, redraw } from "../app/router";
import { locale, t, term } from "../app/texts";
import { screenSignal } from "../app/lifetime";
import { openNext, queueAddress } from "../queue/tabs";
import { ask, openDialog, type Question } from "../widgets/dialog";
import { choices, field, FieldError, type Option, select, text } from "../widgets/fields";
import { banner, toast, typed } from "../widgets/parts";
import { flagSentences } from "./flags";

function reasonField(label: string, isFirst: boolean, suggestion = ""): HTMLElement {
  const attributes = {
    name: "reason",
    rows: 3,
    maxlength: 2000,
    dir: suggestion ? undefined : "auto",
    autocomplete: "off",
    spellcheck: "false",
    autofocus: isFirst,
  };
  return field(label, h("textarea", attributes, suggestion), t("decide.reason.hint"));
}

function reasonIn(values: FormData): string {
  if (!text(values, "reason")) throw new FieldError("reason", t("decide.reason.missing"));
  return text(values, "reason");
}

function warning({ flags }: Case): Child {
  return (
    flags.length > 0 && banner("warning", "alert", flagSentences(flags, "decide.flagged", "decide.not_run"))
  );
}

/** A ready-made reason is offered only for a case with no flag. For any other, the agent must write one. */
function suggestedApproval({ flags }: Case): string {
  return flags.length > 0 ? "" : t("decide.clean");
}

export function reasonText(reasons: CustomerReason[], code: string): string {
  const texts = reasons.find((reason) => reason.code === code)?.texts;
  return texts?.[locale] ?? texts?.fr ?? Object.values(texts ?? {})[0] ?? code;
}

/**
 * The picker of the reason that the customer is told. A select truncates a long sentence, so the chosen one
 * is repeated below it.
 */
function customerReason(file: Case, reasons: CustomerReason[]): Child {
  const fitting = reasons.filter(({ step }) => !step || file.steps.some(({ name }) => name === step));
  const options = fitting.map(({ code }): Option => [code, reasonText(reasons, code)]);
  const picker = select("customer_reason", [["", t("choose")], ...options]);
  const whole = field(t("decide.told"), picker, t("decide.told.hint"));
  picker.onchange = () =>
    fill(
      whole.querySelector(".hint") as Element,
      picker.value ? reasonText(reasons, picker.value) : t("decide.told.hint"),
    );
  return whole;
}

function showDecisionForm(
  file: Case,
  route: string,
  done: string,
  question: Omit<Question, "act">,
  read: (values: FormData) => object,
): void {
  const post = idempotentPoster();
  const screen = screenSignal();
  async function act(values: FormData): Promise<void> {
    try {
      await post(`cases/${file.id}/${route}`, { ...read(values), version: file.version });
    } catch (error) {
      if (!isRefusal(error, 409) || screen.aborted) throw error;
      redraw();
      openDialog(t("decide.changed"), h("p", {}, t("decide.changed.lead")));
      return;
    }
    toast(done);
    if (screen.aborted) return;
    if (!(await openNext(file.id).catch(() => false))) go(queueAddress());
  }
  const who =
    file.identity && h("p", "strong", typed(`${file.identity.given_name} ${file.identity.family_name}`));
  const form = ask({ ...question, body: [who, question.body], isAside: true, act });
  // So that typing replaces a suggested reason. Selecting also takes the focus, which may belong elsewhere.
  form.querySelector<HTMLTextAreaElement>("textarea[autofocus]")?.select();
}

export function decide(file: Case, decision: DecisionKind, reasons: CustomerReason[]): void {
  const isApproval = decision === "approve";
  const redoable = file.steps
    .filter((step) => step.can_redo)
    .map(({ name }): Option => [name, term("step", name)]);
  const body = [
    h("p", "muted", t(`decide.${decision}.lead`)),
    isApproval
      ? warning(file)
      : [
          decision === "resubmit" && choices(t("decide.steps"), "steps", "checkbox", redoable),
          customerReason(file, reasons),
        ],
    reasonField(t("decide.reason"), isApproval, isApproval ? suggestedApproval(file) : ""),
  ];
  const question = {
    title: t(`decide.${decision}`),
    body,
    verb: t(`verb.${decision}`),
    kind: decision === "reject" ? "grave" : "primary",
  };
  showDecisionForm(file, "decision", t(`decide.${decision}.done`), question, (values) => {
    const steps = decision === "resubmit" ? values.getAll("steps") : undefined;
    const told = isApproval ? undefined : text(values, "customer_reason");
    if (steps?.length === 0) throw new FieldError("steps", t("decide.steps.missing"));
    if (told === "") throw new FieldError("customer_reason", t("decide.told.missing"));
    return { decision, steps, customer_reason: told, reason: reasonIn(values) };
  });
}

export function acknowledge(file: Case): void {
  const body = [h("p", "muted", t("decide.acknowledge.lead")), warning(file)];
  const question = { title: t("decide.acknowledge"), body, verb: t("verb.acknowledge") };
  showDecisionForm(file, "acknowledgement", t("decide.acknowledge.done"), question, () => ({}));
}

export function answer(file: Case, name: "confirm" | "decline"): void {
  const confirm = name === "confirm";
  const isRejection = file.decision === "reject";
  const body = [
    h("p", "muted", t(`decide.${name}.lead`)),
    confirm && !isRejection && warning(file),
    reasonField(t(confirm ? "decide.remark" : "decide.reason"), true),
  ];
  const title = t(
    !confirm ? "decide.decline" : isRejection ? "decide.confirm.reject" : "decide.confirm.approve",
  );
  const question = {
    title,
    body,
    verb: t(`verb.${name}`),
    kind: confirm && isRejection ? "grave" : "primary",
  };
  showDecisionForm(file, "confirmation", t(`decide.${name}.done`), question, (values) => ({
    confirm,
    reason: confirm ? text(values, "reason") || undefined : reasonIn(values),
  }));
}
