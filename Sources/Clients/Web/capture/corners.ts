// Finds a document's four corners in a small copy of the camera's picture. It looks for the strongest straight
// edges near each side, then for four of them that close a shape of a document's proportions.

export interface Point {
  x: number;
  y: number;
}

/** Clockwise from the top left, as shares of the picture's width and height. */
export type Corners = [Point, Point, Point, Point];

/** Scale a picture to this width first. It is small, so that a cheap phone can search it several times a second. */
export const searchWidth = 160;

type Pixels = Pick<ImageData, "data" | "width" | "height">;

/** A line that is `offset` away from the picture's side at its middle. */
interface Line {
  offset: number;
  slope: number;
  strength: number;
}

/** The difference of colour, out of 255, from which a pixel is on an edge, and past which it counts no more. */
const faintEdge = 12;
const strongEdge = 120;
/** A document may lean by 14 degrees. */
const slopes = Array.from({ length: 21 }, (_, index) => (index - 10) / 40);
const linesForEachSide = 6;
/** A thumb may hide the rest of a side. */
const leastShareSeen = 0.75;
/** Width over height. A card's is 1.59 and a passport page's 1.42, before any perspective. */
const proportions = { card: [1.35, 1.85], passport: [1.25, 1.6] } as const;
export type Outline = keyof typeof proportions;

/** The edges that run one way. `along` is x for those that run across, and y for those that run down. */
class Edges {
  private readonly strengths: Uint8Array;

  constructor(
    readonly length: number,
    readonly depth: number,
  ) {
    this.strengths = new Uint8Array(length * depth);
  }

  set(along: number, offset: number, step: number, crossStep: number): void {
    if (step >= faintEdge && step > crossStep)
      this.strengths[offset * this.length + along] = Math.min(step, strongEdge);
  }

  offsetOf(line: Line, along: number): number {
    return line.offset + line.slope * (along - this.length / 2);
  }

  /** The strongest lines in each half of the picture, the near half first. */
  lines(): [Line[], Line[]] {
    const best = Array.from({ length: this.depth }, (_, offset) => this.bestLineAt(offset));
    const peaks = best
      .filter(({ offset, strength }) => strength > (best[offset - 1]?.strength ?? 0))
      .filter(({ offset, strength }) => strength >= (best[offset + 1]?.strength ?? 0))
      .sort((one, other) => other.strength - one.strength);
    const half = (isNear: boolean) =>
      peaks.filter(({ offset }) => offset < this.depth / 2 === isNear).slice(0, linesForEachSide);
    return [half(true), half(false)];
  }

  /** The share of a stretch of a line that is on an edge, and the mean strength there. */
  measure(line: Line, from: number, to: number): { share: number; strength: number } {
    let count = 0;
    let seen = 0;
    let sum = 0;
    for (let along = Math.max(1, Math.round(from)); along <= Math.min(to, this.length - 2); along++) {
      const offset = this.offsetOf(line, along);
      const strength = Math.max(
        this.at(along, offset - 1),
        this.at(along, offset),
        this.at(along, offset + 1),
      );
      count++;
      seen += Number(strength > 0);
      sum += strength;
    }
    return { share: seen / (count || 1), strength: sum / (count || 1) };
  }

  private bestLineAt(offset: number): Line {
    let best = { offset, slope: 0, strength: 0 };
    for (const slope of slopes) {
      const line = { offset, slope, strength: 0 };
      // A document covers the middle, so a stripe of the cloth under it is not seen there.
      for (let along = this.length >> 2; along < this.length * 0.75; along += 2)
        line.strength += this.at(along, this.offsetOf(line, along));
      if (line.strength > best.strength) best = line;
    }
    return best;
  }

  private at(along: number, offset: number): number {
    return offset < 0 ? 0 : (this.strengths[Math.round(offset) * this.length + along] ?? 0);
  }
}

/** Edges are sought in colour, since a pale card can be as bright as the table under it. */
function edgesOf({ data, width, height }: Pixels): { across: Edges; down: Edges } {
  const across = new Edges(width, height);
  const down = new Edges(height, width);
  const gap = (one: number, other: number) => Math.abs((data[one] ?? 0) - (data[other] ?? 0));
  const step = (one: number, other: number) =>
    Math.max(gap(one, other), gap(one + 1, other + 1), gap(one + 2, other + 2));
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const here = (y * width + x) * 4;
      const vertical = step(here - width * 4, here + width * 4);
      const horizontal = step(here - 4, here + 4);
      across.set(x, y, vertical, horizontal);
      down.set(y, x, horizontal, vertical);
    }
  }
  return { across, down };
}

/**
 * How strong a side is, or 0 if it is not seen from one corner to the other, or if it runs on past a corner. A side
 * that runs on means that the corner is something printed, and that the document's own lies further out.
 */
function sideStrength(edges: Edges, line: Line, from: number, to: number, mayRunOnBefore = false): number {
  const rounding = (to - from) / 12;
  const { share, strength } = edges.measure(line, from + rounding, to - rounding);
  const runsOn = (start: number) => {
    const beyond = edges.measure(line, start, start + 8);
    return beyond.share >= leastShareSeen && beyond.strength > strength * 0.6;
  };
  const isClosed = !runsOn(to + 3) && (mayRunOnBefore || !runsOn(from - 11));
  return share >= leastShareSeen && isClosed ? strength * (to - from) : 0;
}

/** Undefined unless all four sides are seen. */
export function findCorners(pixels: Pixels, outline: Outline): Corners | undefined {
  const { width, height } = pixels;
  const { across, down } = edgesOf(pixels);
  const [tops, bottoms] = across.lines();
  const [lefts, rights] = down.lines();
  const [narrowest, widest] = proportions[outline];
  // An open passport's other page continues its sides upwards.
  const isOpen = outline === "passport";

  function meet(level: Line, upright: Line): Point {
    const x = down.offsetOf(upright, across.offsetOf(level, 0)) / (1 - upright.slope * level.slope);
    return { x, y: across.offsetOf(level, x) };
  }

  function close(top: Line, right: Line, bottom: Line, left: Line) {
    const corners: Corners = [meet(top, left), meet(top, right), meet(bottom, right), meet(bottom, left)];
    const [a, b, c, d] = corners;
    const proportion = (b.x - a.x + c.x - d.x) / (d.y - a.y + c.y - b.y);
    if (!(proportion >= narrowest && proportion <= widest) || b.x - a.x < width / 3) return [];
    const sides = [
      () => sideStrength(across, top, a.x, b.x),
      () => sideStrength(across, bottom, d.x, c.x),
      () => sideStrength(down, left, a.y, d.y, isOpen),
      () => sideStrength(down, right, b.y, c.y, isOpen),
    ];
    return sides.every((side) => side() > 0)
      ? [{ corners, strength: sides.reduce((sum, side) => sum + side(), 0) }]
      : [];
  }

  const shapes = tops.flatMap((top) =>
    rights.flatMap((right) =>
      bottoms.flatMap((bottom) => lefts.flatMap((left) => close(top, right, bottom, left))),
    ),
  );
  const [best] = shapes.sort((one, other) => other.strength - one.strength);
  return best?.corners.map(({ x, y }) => ({ x: x / width, y: y / height })) as Corners | undefined;
}
