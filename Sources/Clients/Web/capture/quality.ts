// Hints only: they never stop a customer, and the appliance makes its own checks.

export type Flaw = "dark" | "glare" | "blur";
export type Subject = "card" | "face" | "page";

/** Grey levels, row by row, of a picture scaled to `sampleWidth`. */
export type Sample = Uint8Array;
export const sampleWidth = 320;

/** The share of a picture that may be burnt out. Paper, and the wall behind a face, are often white. */
const glareLimit = { card: 0.03, face: 0.3, page: 0.6 };

export function flawIn(sample: Sample, subject: Subject): Flaw | undefined {
  const edges = new Uint32Array(1021);
  let light = 0;
  let burnt = 0;
  const at = (index: number) => sample[index] ?? 0;
  for (let index = 0; index < sample.length; index++) {
    light += at(index);
    if (at(index) >= 250) burnt++;
    const column = index % sampleWidth;
    if (
      column === 0 ||
      column === sampleWidth - 1 ||
      index < sampleWidth ||
      index >= sample.length - sampleWidth
    )
      continue;
    const around = at(index - 1) + at(index + 1) + at(index - sampleWidth) + at(index + sampleWidth);
    edges[Math.abs(4 * at(index) - around)]++;
  }
  if (light / sample.length < 50) return "dark";
  if (burnt / sample.length > glareLimit[subject]) return "glare";
  // Most of a sharp picture is smooth too, so sharpness is measured on the strongest 0.5% of edges.
  let strength = edges.length;
  let counted = 0;
  while (strength > 0 && counted < sample.length / 200) counted += edges[--strength] ?? 0;
  return strength < (subject === "face" ? 10 : 25) ? "blur" : undefined;
}

/** The share of the picture that changed by more than a sensor's noise. */
export function movement(before: Sample, after: Sample): number {
  return (
    before.filter((level, index) => Math.abs(level - (after[index] ?? level)) > 20).length / before.length
  );
}
