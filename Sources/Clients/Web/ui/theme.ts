function luminance(color: number[]): number {
  const [red = 0, green = 0, blue = 0] = color.map((byte) => {
    const value = byte / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Sets the bank's colour, with the shades that keep text on it and beside it at WCAG's contrast of 4.5. */
export function applyColor(root: HTMLElement, hex = ""): void {
  if (!/^#([\da-f]{3}){1,2}$/i.test(hex)) return;
  const pairs = hex.length === 4 ? [...hex.slice(1)].map((digit) => digit + digit) : hex.match(/\w\w/g);
  const brand = (pairs ?? []).map((pair) => parseInt(pair, 16));
  let ink = brand;
  // Darken further than a white background needs, since this text colour is also used on the brand's tint.
  while (luminance(ink) > 0.13) ink = ink.map((byte) => Math.floor(byte * 0.95));
  const shades = {
    brand,
    "on-brand": luminance(brand) > 0.179 ? [0, 0, 0] : [255, 255, 255],
    "brand-ink": ink,
    "brand-tint": brand.map((byte) => Math.round(255 - (255 - byte) * 0.08)),
  };
  for (const [name, color] of Object.entries(shades)) root.style.setProperty(`--vk-${name}`, `rgb(${color})`);
}

/**
 * Installs the styles as a constructed sheet, which the page's CSP does not restrict. Older browsers load the
 * same rules from `fallback`.
 */
export function installStyles(rules: string, fallback: { href: string; integrity: string }): void {
  try {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(rules);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  } catch {
    const link = Object.assign(
      document.createElement("link"),
      { rel: "stylesheet", crossOrigin: "anonymous" },
      fallback,
    );
    document.head.append(link);
  }
}
