import { h } from "../../ui/dom";

const maxZoom = 10;
const clickZoom = 2.5;
const keyStep = 48;

/** A picture that can be turned, and zoomed and moved by wheel, fingers, clicks or keys. */
export class Stage {
  readonly element = h("div", { class: "stage", tabindex: 0, role: "group", dir: "ltr" });
  private image?: HTMLImageElement;
  private view = { zoom: 1, x: 0, y: 0, turns: 0 };
  private readonly pointers = new Map<number, { x: number; y: number }>();
  private travel = 0;

  constructor(label: string) {
    const { element } = this;
    element.setAttribute("aria-label", label);
    element.onpointerdown = (event) => {
      if (event.target !== this.image || event.button !== 0) return;
      if (this.pointers.size === 0) this.travel = 0;
      this.pointers.set(event.pointerId, this.position(event));
      element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => this.drag(event);
    element.onpointercancel = (event) => this.pointers.delete(event.pointerId);
    element.onpointerup = (event) => {
      if (this.pointers.delete(event.pointerId) && this.travel < 6)
        this.zoomBy(this.view.zoom > 1 ? 0 : clickZoom, this.position(event));
    };
    element.onwheel = (event) => {
      // Until the picture is zoomed, the wheel scrolls the page.
      if (!event.ctrlKey && this.view.zoom === 1 && !element.closest("dialog")) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 200), this.position(event));
    };
    element.onkeydown = (event) => {
      const ways: Record<string, number[]> = {
        ArrowLeft: [1, 0],
        ArrowRight: [-1, 0],
        ArrowUp: [0, 1],
        ArrowDown: [0, -1],
      };
      const [across = 0, down = 0] = ways[event.key] ?? [];
      if (this.view.zoom === 1 || (!across && !down)) return;
      event.preventDefault();
      this.moveBy(across * keyStep, down * keyStep);
    };
  }

  show(content: HTMLElement): void {
    this.image = content instanceof HTMLImageElement ? content : undefined;
    this.view = { zoom: 1, x: 0, y: 0, turns: 0 };
    this.element.replaceChildren(content);
    this.moveBy(0, 0);
  }

  turn(): void {
    const { view } = this;
    const { x, y } = view;
    view.turns = (view.turns + 1) % 4;
    view.x = -y;
    view.y = x;
    this.moveBy(0, 0);
  }

  /** The point `around` stays where it is. */
  zoomBy(factor: number, around = { x: 0, y: 0 }): void {
    const { view } = this;
    const zoom = Math.max(1, Math.min(maxZoom, view.zoom * factor));
    const growth = zoom / view.zoom - 1;
    view.zoom = zoom;
    this.moveBy((view.x - around.x) * growth, (view.y - around.y) * growth);
  }

  private moveBy(across: number, down: number): void {
    const { view, element, image } = this;
    element.classList.toggle("zoomed", !!image && view.zoom > 1);
    if (!image) return;
    const within = (value: number, size: number) => {
      const room = (size * (view.zoom - 1)) / 2;
      return Math.max(-room, Math.min(room, value));
    };
    view.x = within(view.x + across, element.clientWidth);
    view.y = within(view.y + down, element.clientHeight);
    image.classList.toggle("sideways", view.turns % 2 === 1);
    image.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.zoom}) rotate(${view.turns * 90}deg)`;
  }

  private drag(event: PointerEvent): void {
    const from = this.pointers.get(event.pointerId);
    const to = this.position(event);
    if (!from) return;
    const other = [...this.pointers.values()].find((each) => each !== from);
    this.pointers.set(event.pointerId, to);
    this.travel += Math.hypot(to.x - from.x, to.y - from.y);
    if (!other) return this.moveBy(to.x - from.x, to.y - from.y);
    const gap = ({ x, y }: typeof to) => Math.hypot(x - other.x, y - other.y) || 1;
    this.zoomBy(gap(to) / gap(from), other);
  }

  /** The pointer's position, relative to the centre of the stage. */
  private position({ clientX, clientY }: MouseEvent): { x: number; y: number } {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return { x: clientX - left - width / 2, y: clientY - top - height / 2 };
  }
}
