// Whether a document is placed well enough for the camera to take its picture by itself.
import { type Corners, findCorners, type Outline, type Point, searchWidth } from "./corners";
import { pixels } from "./pictures";

export type Misplacement = "corners" | "far" | "turn";

/** The coarse pattern of light and dark on a document, by which a side that was already taken is recognised. */
export type Pattern = number[];

export interface Framing {
  /** Undefined if it is well placed. */
  fault?: Misplacement;
  corners?: Corners;
  pattern?: Pattern;
}

/** The guide's margins, as camera.css draws them. */
const margin = { x: 0.04, y: 0.09 };
/** The least share of the picture's width at which the print is large enough to read. */
const leastWidth = 0.55;
const patternColumns = 16;
const patternRows = 10;

/** `taken` is the pattern of the side before, which must not be taken a second time. */
export function frame(picture: HTMLCanvasElement, outline: Outline, taken?: Pattern): Framing {
  const small = pixels(picture, searchWidth, "high");
  const corners = findCorners(small, outline);
  const isInGuide = ({ x, y }: Point) => Math.min(x, 1 - x) >= margin.x && Math.min(y, 1 - y) >= margin.y;
  if (!corners?.every(isInGuide)) return { fault: "corners" };
  const pattern = patternOf(small, corners);
  if (taken && correlation(pattern, taken) > 0.85) return { fault: "turn", corners, pattern };
  return { fault: corners[1].x - corners[0].x < leastWidth ? "far" : undefined, corners, pattern };
}

/** A document that moves between two looks would be blurred. */
export function isSteady(before: Framing, after: Framing): boolean {
  return !!after.corners?.every(({ x, y }, index) => {
    const earlier = before.corners?.[index];
    return earlier && Math.hypot(x - earlier.x, y - earlier.y) < 0.03;
  });
}

function between(one: Point, other: Point, share: number): Point {
  return { x: one.x + (other.x - one.x) * share, y: one.y + (other.y - one.y) * share };
}

/** Each cell is the sum of 4 by 4 points. The rim is left out, since it may hold some of the table. */
function patternOf({ data, width, height }: ImageData, [a, b, c, d]: Corners): Pattern {
  const cells: Pattern = new Array(patternColumns * patternRows).fill(0);
  const share = (position: number, count: number) => 0.04 + (0.92 * (position + 0.5)) / count;
  for (let row = 0; row < patternRows * 4; row++) {
    const down = share(row, patternRows * 4);
    for (let column = 0; column < patternColumns * 4; column++) {
      const { x, y } = between(between(a, d, down), between(b, c, down), share(column, patternColumns * 4));
      const green = data[(Math.floor(y * height) * width + Math.floor(x * width)) * 4 + 1] ?? 0;
      cells[(row >> 2) * patternColumns + (column >> 2)] += green;
    }
  }
  return cells;
}

function correlation(one: Pattern, other: Pattern): number {
  const centred = (cells: Pattern) => {
    const mean = cells.reduce((sum, cell) => sum + cell) / cells.length;
    return cells.map((cell) => cell - mean);
  };
  const product = (left: Pattern, right: Pattern) =>
    left.reduce((sum, cell, index) => sum + cell * (right[index] ?? 0), 0);
  const first = centred(one);
  const second = centred(other);
  return product(first, second) / Math.sqrt(product(first, first) * product(second, second));
}
