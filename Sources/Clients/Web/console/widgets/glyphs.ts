import { icon, type IconName, strokes } from "../../ui/icons";

/** Apart from the journey's icons, so that customers do not download them. */
const paths = {
  chart: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
  dash: "M7 12h10",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  eye: "M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.5 6.5-9.5 6.5S5 16.5 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  falling: "M3 7l6 6 4-4 8 8M21 11v6h-6",
  filter: "M4 7h16M7 12h10M10 17h4",
  flag: "M12 6v8M12 18v.01",
  forward: "M9 5l7 7-7 7",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  keyboard: "M3 6h18v12H3zM7 10v.01M10.5 10v.01M14 10v.01M17 10v.01M8 14.5h8",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  minus: "M5 12h14",
  people:
    "M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20a6.5 5.5 0 0 1 13 0M16 5a3.5 3.5 0 0 1 0 6.5M18.5 15.5a6 6 0 0 1 3 4.5",
  plus: "M5 12h14M12 5v14",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  shield: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  skip: "M6 6l7 6-7 6zM18 6v12",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
};

export type Glyph = IconName | keyof typeof paths;

export function glyph(name: Glyph): SVGElement {
  return name in paths ? strokes(name, paths[name as keyof typeof paths]) : icon(name as IconName);
}
