import { button, fill, h } from "../../ui/dom";
import { isRefusal, Refusal } from "../api/refusal";
import { fileSize } from "../app/format";
import { keyOf } from "../app/shortcuts";
import { hasText, t } from "../app/texts";
import { attempt, openDialog } from "../widgets/dialog";
import { glyph } from "../widgets/glyphs";
import { iconButton, typed, screenReaderText } from "../widgets/parts";
import type { PictureCache, Picture } from "./pictures";
import { Stage } from "./stage";

/** One pane: a choice of pictures, the stage, and its tools. */
export class Viewer {
  readonly element: HTMLElement;
  readonly stage: Stage;
  private readonly tabs: HTMLButtonElement[];
  private readonly caption = h("span", { class: "caption", role: "status" });
  private readonly source = h("p", "source");
  private readonly pager = h("span", "pager");
  private readonly download = iconButton("download", t("viewer.download"), () => this.save());
  private current?: Picture;
  private turn = 0;

  readonly commands: Record<string, () => unknown> = {
    "-": () => this.stage.zoomBy(1 / 1.5),
    "+": () => this.stage.zoomBy(1.5),
    t: () => this.stage.turn(),
    v: () => this.step(),
    f: () => this.expand(),
  };

  /**
   * `pictures` each get a tab. Those in `more` have none, and are reached with the V key or the filmstrip.
   */
  constructor(
    private readonly title: string,
    private readonly pictureCache: PictureCache,
    private readonly pictures: Picture[],
    private readonly more: Picture[] = [],
    private readonly isExpanded = false,
  ) {
    this.stage = new Stage(title);
    this.tabs = pictures.map((picture) =>
      h("button", { type: "button", onclick: () => this.show(picture) }, picture.label),
    );
    const tool = (key: string, ...look: [Parameters<typeof glyph>[0], string]) =>
      iconButton(...look, () => this.commands[key]?.());
    const tools = [
      tool("-", "minus", t("viewer.out")),
      tool("+", "plus", t("viewer.in")),
      tool("t", "redo", t("viewer.rotate")),
      !isExpanded && tool("f", "expand", t("viewer.expand")),
      this.download,
    ];
    const foot = h("div", "tools", this.caption, this.pager, tools);
    this.element = h("div", "viewer", h("div", "pills", this.tabs), this.stage.element, this.source, foot);
  }

  async show(picture = this.pictures[0] ?? this.more[0], page = 1): Promise<void> {
    if (!picture) return;
    const turn = ++this.turn;
    const { file } = (this.current = picture);
    this.tabs.forEach((tab, place) =>
      tab.setAttribute("aria-pressed", String(this.pictures[place] === picture)),
    );
    this.download.hidden = !file;
    const about = file && [
      typed(file.media_type.replace(/.*\//, "").toUpperCase()),
      " · ",
      fileSize(file.size),
    ];
    fill(this.caption, this.more.includes(picture) ? picture.label : about);
    const source = file && (file.source ?? "not_stated");
    fill(this.source, source && t(`source.${source}`)).dataset.source = source ?? "";
    if (page === 1 && !this.pager.contains(document.activeElement)) fill(this.pager);
    this.stage.show(h("div", "stage-note", h("span", "vk-spinner"), screenReaderText(t("loading"))));
    try {
      const { address, pages } = await this.pictureCache.rendition(picture, page);
      if (turn !== this.turn) return;
      this.stage.show(h("img", { src: address, alt: picture.label, draggable: "false" }));
      this.drawPager(picture, page, pages);
    } catch (error) {
      if (turn === this.turn) this.explain(error, () => this.show(picture, page));
    }
  }

  private drawPager(picture: Picture, page: number, pages: number): void {
    const focused = [...this.pager.children].indexOf(document.activeElement as Element);
    const by = (step: number) => () => this.show(picture, ((page - 1 + step + pages) % pages) + 1);
    const controls = [
      iconButton("back", t("viewer.previous"), by(-1)),
      h("span", { dir: "ltr" }, `${page}/${pages}`),
      iconButton("forward", t("viewer.next"), by(1)),
    ];
    fill(this.pager, pages > 1 && controls);
    controls[focused]?.focus();
  }

  private explain(error: unknown, retry: () => unknown): void {
    const key = `error.${error instanceof Refusal && error.code}`;
    const way = isRefusal(error, 422, 501)
      ? this.current?.file && button(t("viewer.download"), () => this.save(), "secondary")
      : button(t("retry"), retry, "secondary");
    const words = h("p", { dir: document.dir }, t(hasText(key) ? key : "error.other"));
    this.stage.show(h("div", "stage-note", glyph("noCamera"), words, way));
  }

  private save(): Promise<void> {
    const file = this.current?.file;
    return attempt(t("viewer.download"), async () => file && this.pictureCache.download(file));
  }

  private step(): Promise<void> {
    const all = [...this.pictures, ...this.more];
    return this.show(all[(all.indexOf(this.current as Picture) + 1) % all.length]);
  }

  private expand(): void {
    if (this.isExpanded) return;
    const large = new Viewer(this.title, this.pictureCache, this.pictures, this.more, true);
    const dialog = openDialog(this.title, large.element, "full");
    dialog.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (keyOf(event) === "f") (event.preventDefault(), dialog.close());
      else large.commands[keyOf(event)]?.();
    };
    void large.show(this.current);
    large.stage.element.focus();
  }
}
