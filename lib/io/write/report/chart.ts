import { range } from "../../../arrays.js";
import { html, type Markup } from "./markup.js";

export interface Point {
  readonly x: number;
  readonly y: number;
  /** Shown under the pointer. */
  readonly note: string;
}

export interface Chart {
  readonly xTitle: string;
  /** Up to three lines. The style sheet has their colours. */
  readonly series: readonly { readonly name: string; readonly points: readonly Point[] }[];
  /** Draws y = x, and makes both axes run from 0 to 1. */
  readonly diagonal?: boolean;
}

const [WIDTH, HEIGHT] = [460, 300];
const [LEFT, RIGHT, TOP, BOTTOM] = [48, WIDTH - 14, 32, HEIGHT - 42];
const MAX_STEPS = 6;
/** Smaller differences are noise, and should not fill a chart. */
const MIN_STEP = 0.005;

interface Axis {
  readonly ticks: readonly number[];
  readonly place: (value: number) => number;
}

/** An axis between two pixels that spans the values, with ticks 1, 2 or 5 × 10ⁿ apart. Integers get integer ticks. */
function axis(values: readonly number[], from: number, to: number): Axis {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const isWhole = max > 1 && values.every(Number.isInteger);
  const rough = Math.max((max - min) / MAX_STEPS, isWhole ? 1 : MIN_STEP);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const last = Math.max(1, Math.ceil(max / step - 1e-9));
  const first = Math.min(last - 1, Math.floor(min / step + 1e-9));
  return {
    ticks: range(last - first + 1).map((tick) => Number(((first + tick) * step).toPrecision(12))),
    place: (value) => Math.round(10 * (from + ((to - from) * (value / step - first)) / (last - first))) / 10,
  };
}

/** A line chart as inline SVG. */
export function lineChart(title: string, { xTitle, series, diagonal }: Chart): Markup {
  const all = series.flatMap(({ points }) => points);
  const x = axis(diagonal ? [0, 1] : all.map(({ x }) => x), LEFT, RIGHT);
  const y = axis(diagonal ? [0, 1] : all.map(({ y }) => y), BOTTOM, TOP);
  const xTicks = x.ticks.map(
    (tick) => html`<text x="${x.place(tick)}" y="${BOTTOM + 17}" text-anchor="middle">${tick}</text>`,
  );
  const yTicks = y.ticks.map(
    (tick) => html`<path class="grid" d="M${LEFT} ${y.place(tick)}H${RIGHT}"/>
<text x="${LEFT - 8}" y="${y.place(tick) + 4}" text-anchor="end">${tick}</text>`,
  );
  const lines = series.map(({ name, points }, index) => {
    const places = points.map((point) => [x.place(point.x), y.place(point.y)]);
    const dots = places.map(
      ([left, top], i) =>
        html`<circle cx="${left}" cy="${top}" r="3.5"><title>${points[i].note}</title></circle>`,
    );
    return html`<g class="series${index}"><text x="${LEFT + 130 * index}" y="14">● ${name}</text>
<polyline points="${places.join(" ")}"/>${dots}</g>`;
  });
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">
${xTicks}${yTicks}
${diagonal ? html`<path class="ideal" d="M${LEFT} ${BOTTOM}L${RIGHT} ${TOP}"/>` : ""}
<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 6}" text-anchor="middle">${xTitle}</text>
${lines}
</svg>`;
}
