import { button, type Child, h, setText } from "../ui/dom";
import { notice } from "../ui/icons";
import { displayName } from "../ui/language";
import { countries, documentTypes, numberError, readIdentity, type Typed, typedFrom } from "./identity-rules";
import { fieldsRead, prefill, readRecorded } from "./prefill";
import type { Journey, Screen } from "./screen";
import type { TextKey } from "./texts";

export const identity: Screen = (journey) => {
  const { flow, t, brand } = journey;
  const { draft } = flow;
  const followsPhoto = !draft.answers.identity && ["queued", "completed"].includes(draft.state("document"));
  const read = followsPhoto ? fieldsRead(flow) : undefined;
  const wasRead = !!(read?.document_number || read?.birth_date);
  // The type was chosen at the camera, and changing it here would leave the photos of another document.
  const fixedType = followsPhoto ? (draft.notes.photographedType as string | undefined) : undefined;
  const typed: Typed = {
    ...typedFrom(draft.answers.identity),
    ...(draft.notes.identity as Typed | undefined),
  };
  typed.document_type = fixedType ?? typed.document_type;
  if (followsPhoto && !read) fillInLater(journey);
  const minimumAge = flow.config.minimum_age ?? 0;
  const slots = new Map<string, { message: HTMLElement; controls: HTMLElement[] }>();

  /** Ties a field's controls to the line where its error will show. */
  function errorLine(name: string, ...controls: HTMLElement[]): HTMLElement {
    const message = h("p", { class: "vk-error", id: `vk-${name}-error` });
    for (const control of controls) control.setAttribute("aria-describedby", message.id);
    slots.set(name, { message, controls });
    return message;
  }

  const input = (name: string, attributes = {}) =>
    h("input", { name, id: `vk-${name}`, value: typed[name], dir: "auto", maxlength: 150, ...attributes });
  const field = (name: string, control: HTMLElement) =>
    h(
      "div",
      "vk-field",
      h("label", { for: control.id }, t(`field.${name}` as TextKey)),
      control,
      errorLine(name, control),
    );
  const text = (name: string, attributes = {}) => field(name, input(name, attributes));
  const group = (name: string, ...content: Child[]) =>
    h("fieldset", "vk-field", h("legend", {}, t(`field.${name}` as TextKey)), content);
  const choices = (name: string, values: readonly string[], style: string) => {
    const options = values.map((value) =>
      h(
        "label",
        "vk-choice",
        h("input", { type: "radio", name, value, checked: typed[name] === value }),
        t(`choice.${value}` as TextKey),
      ),
    );
    return group(name, h("div", style, options));
  };

  // The browser must not remember a document's number or a date of birth.
  const secret = { autocomplete: "off", dir: "ltr", spellcheck: "false", required: true };
  const number = input("document_number", { ...secret, autocapitalize: "characters", maxlength: 40 });
  const dateParts = (["day", "month", "year"] as const).map((part) => {
    const control = input(part, { ...secret, inputmode: "numeric", maxlength: part === "year" ? 4 : 2 });
    return { control, label: h("label", {}, t(`field.${part}`), control) };
  });
  const named = countries.map((code) => ({ code, name: displayName("region", code, brand.locale) }));
  named.sort(
    (one, other) =>
      Number(other.code === "TN") - Number(one.code === "TN") || one.name.localeCompare(other.name),
  );
  const nationality = h(
    "select",
    { name: "nationality", id: "vk-nationality", required: true },
    named.map(({ code, name }) => h("option", { value: code, selected: code === typed.nationality }, name)),
  );
  const arabic = { lang: "ar", dir: "rtl", autocomplete: "off" };
  const arabicNames = h("div", "vk-row", text("given_name_ar", arabic), text("family_name_ar", arabic));
  const birthPlace = text("birth_place");
  // What was read is shown, to be confirmed. Otherwise these fields are among the optional ones.
  const hasArabicNames = !!(read?.given_name_ar || read?.family_name_ar);
  const nameAttributes = { spellcheck: "false", autocapitalize: "words", required: true };
  const more = h(
    "details",
    {},
    h("summary", {}, t("identity.more")),
    !hasArabicNames && arabicNames,
    !read?.birth_place && birthPlace,
    text("profession", { autocomplete: "organization-title" }),
    text("source_of_funds"),
    choices("pep", ["no", "yes"], "vk-row"),
  );
  const form = h(
    "form",
    { novalidate: true },
    fixedType
      ? h("input", { type: "hidden", name: "document_type", value: fixedType })
      : choices("document_type", documentTypes, "vk-stack"),
    h(
      "div",
      "vk-row",
      text("given_name", { ...nameAttributes, autocomplete: "given-name" }),
      text("family_name", { ...nameAttributes, autocomplete: "family-name" }),
    ),
    hasArabicNames && arabicNames,
    field("document_number", number),
    group(
      "birth_date",
      h(
        "div",
        "vk-row vk-date",
        dateParts.map(({ label }) => label),
      ),
      errorLine("birth_date", ...dateParts.map(({ control }) => control)),
    ),
    !!read?.birth_place && birthPlace,
    field("nationality", nationality),
    h("h2", {}, t("identity.contact")),
    text("phone", { type: "tel", autocomplete: "tel", dir: "ltr" }),
    text("email", {
      inputmode: "email",
      autocomplete: "email",
      autocapitalize: "none",
      dir: "ltr",
      maxlength: 254,
    }),
    field(
      "address",
      h(
        "textarea",
        {
          name: "address",
          id: "vk-address",
          rows: 2,
          maxlength: 500,
          dir: "auto",
          autocomplete: "street-address",
        },
        typed.address,
      ),
    ),
    more,
    // Lets the keyboard's Enter key send the form.
    h("button", { hidden: true }),
  );

  const values = () => Object.fromEntries(new FormData(form) as Iterable<[string, string]>);
  function mark(name: string, key?: TextKey): void {
    const slot = slots.get(name);
    if (slot) setText(slot.message, key ? t(key, { age: minimumAge }) : "");
    for (const control of slot?.controls ?? []) control.setAttribute("aria-invalid", String(!!key));
  }
  function showErrors(errors: Record<string, TextKey>): void {
    for (const name of slots.keys()) mark(name, errors[name]);
    const first = form.querySelector<HTMLElement>('[aria-invalid="true"]');
    if (more.contains(first)) more.open = true;
    first?.focus();
  }
  const fitKeyboard = () => (number.inputMode = values().document_type === "cin" ? "numeric" : "text");
  fitKeyboard();

  form.oninput = () => {
    fitKeyboard();
    draft.notes.identity = values();
    void draft.save();
    // Clear an error as soon as it is corrected, but show no new one while the customer is typing.
    const { errors } = readIdentity(values(), minimumAge);
    for (const name of slots.keys()) if (!errors[name]) mark(name);
  };
  const next = button(t("continue"), async () => {
    const { body, errors } = readIdentity(values(), minimumAge);
    showErrors(errors);
    if (Object.keys(errors).length > 0) return;
    delete draft.notes.identity;
    delete draft.notes.read;
    await flow.record("identity", body);
    await journey.advanceOnceSent();
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    next.click();
  };

  const refusal = flow.refusals.get("identity");
  const reasons: Record<string, TextKey> = {
    document_number: numberError(typed.document_type),
    birth_date: "error.date",
    phone: "error.phone",
    email: "error.email",
  };
  const refused = (refusal?.fields ?? []).map(({ field }) => [field, reasons[field] ?? "error.refused"]);
  // Deferred, so that the field with the error takes the focus after the screen's title has.
  if (refusal) setTimeout(() => showErrors(Object.fromEntries(refused)));

  return {
    name: "identity",
    step: "identity",
    title: t("identity.title"),
    lead: t(!wasRead ? "identity.lead" : read?.given_name ? "identity.confirm" : "identity.latin"),
    back: journey.backFrom("identity"),
    body: [
      refusal && notice("danger", t("identity.refused")),
      read && !wasRead && unreadNotice(journey),
      form,
    ],
    actions: next,
  };
};

function unreadNotice(journey: Journey): Child {
  const retake = button(journey.t("flaw.retake"), () => journey.revisit("document"), "link");
  return notice("info", journey.t("identity.unread"), retake);
}

/** The form is drawn again with a reading that comes late, unless the customer has begun to fill it in. */
function fillInLater(journey: Journey): void {
  const { flow } = journey;
  const isShown = journey.whileShown();
  const isUntouched = () =>
    Object.keys(flow.draft.notes.identity ?? {}).length === 0 && !document.activeElement?.closest(".vk form");
  readRecorded(flow).then(
    ([front, back]) => {
      if (!front || !isShown() || !isUntouched()) return;
      prefill(flow, front, back);
      journey.show(identity);
    },
    () => undefined,
  );
}
