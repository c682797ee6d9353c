// Elements are built, never parsed, so whatever a customer or a bank typed stays text.

export type Child = Node | string | false | null | undefined | Child[];
export type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;

/** A function under a name such as `onclick` is a listener. A false or undefined attribute is left out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(setAttributes(document.createElement(tag), attributes), children);
}

export function svg(tag: string, attributes: Attributes | string = {}, ...children: Child[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(setAttributes(element, attributes), children);
}

function setAttributes<Made extends Element>(element: Made, attributes: Attributes | string): Made {
  for (const [name, value] of Object.entries(
    typeof attributes === "string" ? { class: attributes } : attributes,
  )) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.textContent = "";
  const append = (child: Child) =>
    Array.isArray(child) ? child.forEach(append) : child && parent.append(child);
  append(children);
  return parent;
}

/** Leaves a live region alone unless its words change, so that a screen reader does not repeat them. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Ignores a second tap while `action` is at work, without disabling the button and so losing the focus. */
export function button(label: Child, action: () => unknown, kind = "primary"): HTMLButtonElement {
  const element = h("button", { type: "button", class: `vk-button vk-${kind}` }, label);
  element.onclick = async () => {
    if (element.getAttribute("aria-disabled")) return;
    element.setAttribute("aria-disabled", "true");
    try {
      await action();
    } finally {
      element.removeAttribute("aria-disabled");
    }
  };
  return element;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
