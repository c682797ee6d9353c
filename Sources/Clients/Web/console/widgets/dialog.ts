import { button, type Child, fill, h } from "../../ui/dom";
import { notice } from "../../ui/icons";
import { t } from "../app/texts";
import { onLeave } from "../app/lifetime";
import { FieldError, showFieldError } from "./fields";
import { iconButton, newId } from "./parts";
import { explanation } from "./states";

export let dialogsOpened = 0;

/** The browser keeps the focus inside, closes it on Escape, and gives the focus back. */
export function openDialog(title: string, body: Child, kind = ""): HTMLDialogElement {
  const id = newId();
  dialogsOpened += 1;
  const close = iconButton("close", t("close"), () => dialog.close());
  const top = h("div", "dialog-top", h("h2", { id }, title), close);
  const dialog: HTMLDialogElement = h("dialog", { class: kind, "aria-labelledby": id }, top, body);
  dialog.onclose = () => dialog.remove();
  onLeave(() => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export interface Question {
  title: string;
  body: Child;
  verb: string;
  /** The style of the submit button. */
  kind?: string;
  /** At the screen's edge, so that the pictures stay in view. */
  isAside?: boolean;
  /** With room for a table. */
  isWide?: boolean;
  /** What it throws is shown, and what was typed stays. */
  act(values: FormData, form: HTMLFormElement): Promise<unknown>;
}

/** Opens a form in a dialog. Enter submits it from any field, and Shift+Enter starts a new line. */
export function ask(question: Question): HTMLFormElement {
  const errorBox = h("div", "trouble");
  const send = h("button", { class: `vk-button vk-${question.kind ?? "primary"}` }, question.verb);
  const cancel = button(t("cancel"), () => dialog.close(), "secondary");
  const form = h("form", { novalidate: true }, question.body, errorBox, h("div", "actions", cancel, send));
  const dialog = openDialog(question.title, form, question.isAside ? "aside" : question.isWide ? "wide" : "");
  form.querySelector<HTMLElement>("[autofocus], input, select, textarea, button")?.focus();

  let isOpeningKey = true;
  form.onkeydown = (event) => {
    // The key that opened the form, held down, would type over a suggested text.
    isOpeningKey &&= event.repeat;
    if (isOpeningKey) event.preventDefault();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    const isField = (event.target as Element).matches("textarea, select");
    if (isField || event.repeat) event.preventDefault();
    if (isField && !event.repeat) send.click();
  };
  form.oninput = () => showFieldError(form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (send.getAttribute("aria-disabled")) return;
    send.setAttribute("aria-disabled", "true");
    showFieldError(form);
    fill(errorBox);
    try {
      await question.act(new FormData(form), form);
      dialog.close();
    } catch (error) {
      if (error instanceof FieldError) showFieldError(form, error);
      else fill(errorBox, notice("danger", explanation(error))).scrollIntoView({ block: "nearest" });
    } finally {
      send.removeAttribute("aria-disabled");
    }
  };
  return form;
}

/** Runs a button's action, and shows any error in a dialog. */
export async function attempt(title: string, run: () => Promise<unknown>): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError"))
      openDialog(title, notice("danger", explanation(error)));
  }
}
