import { storedValue } from "../../browser/tokens";
import { h } from "../../ui/dom";
import { screenSignal } from "./lifetime";

/** Single-key shortcuts can be turned off, since speech input would trigger them. */
const switchedOff = storedValue("localStorage", "console.no-shortcuts");

export function areShortcutsOn(): boolean {
  return switchedOff.get() !== "yes";
}

export function switchShortcuts(isOn: boolean): void {
  switchedOff.set(isOn ? "no" : "yes");
  document.body.classList.toggle("no-shortcuts", !isOn);
}

/**
 * The shortcut that a key stands for. An Arabic layout has no Latin letters, and a French one no unshifted
 * digits, so there the key's position is used.
 */
export function keyOf(event: KeyboardEvent): string {
  if (event.key === "؟") return "?";
  if (event.key === "=") return "+";
  if (/^[a-z?/+-]$/i.test(event.key)) return event.key.toLowerCase();
  if (event.code === "Slash" && /\p{Script=Arabic}/u.test(event.key)) return "/";
  return /^(?:Key|Digit)(\w)$/.exec(event.code)?.[1]?.toLowerCase() ?? event.key;
}

function isTyping({ target }: Event): boolean {
  return (
    target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])")
  );
}

function isShortcut(event: KeyboardEvent): boolean {
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isTyping(event);
  return !isTaken && areShortcutsOn() && !document.querySelector("dialog[open]");
}

/** Registers a shortcut until the current screen is left. */
export function onKey(key: string, action: () => unknown): void {
  const listener = (event: KeyboardEvent) => {
    if (!isShortcut(event) || keyOf(event) !== key) return;
    event.preventDefault();
    action();
  };
  addEventListener("keydown", listener, { signal: screenSignal() });
}

/** Makes `key` click the control, and shows the key on it unless it is only an icon. */
export function withKey<Control extends HTMLElement>(key: string, control: Control): Control {
  control.setAttribute("aria-keyshortcuts", key);
  if (control.textContent) control.append(h("kbd", { "aria-hidden": "true" }, key.toUpperCase()));
  return control;
}

export function listenForShortcuts(): void {
  switchShortcuts(areShortcutsOn());
  addEventListener("keydown", (event) => {
    // A key held down must not go on to the next case.
    if (event.repeat || !isShortcut(event)) return;
    const selector = `[aria-keyshortcuts="${CSS.escape(keyOf(event))}"]`;
    const control = document.querySelector<HTMLElement>(selector);
    if (!control) return;
    event.preventDefault();
    control.focus({ preventScroll: !(control instanceof HTMLInputElement) });
    control.click();
  });
}
