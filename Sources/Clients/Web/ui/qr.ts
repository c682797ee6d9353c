/*! qrcode-generator, copyright 2009 Kazuhiko Arase, under the MIT licence. */
import qrcode from "qrcode-generator";
import { svg } from "./dom";

/** The blank border that a scanner needs, in modules. */
const quietZone = 4;

export function qrCode(text: string, label: string): SVGElement {
  const code = qrcode(0, "M");
  code.addData(text);
  code.make();
  const count = code.getModuleCount();
  let d = "";
  for (let row = 0; row < count; row++) {
    for (let column = 0; column < count; column++) {
      if (code.isDark(row, column)) d += `M${column + quietZone} ${row + quietZone}h1v1h-1z`;
    }
  }
  const side = count + 2 * quietZone;
  const attributes = { class: "vk-qr", viewBox: `0 0 ${side} ${side}`, role: "img", "aria-label": label };
  return svg("svg", attributes, svg("path", { d }));
}
