import { PATH_SEPARATOR } from "../../../taxonomy/category.js";
import { type Chart, lineChart } from "./chart.js";
import { html, type Markup } from "./markup.js";
import type { Table } from "./tables.js";

export interface Section extends Table {
  /** How to read it. */
  readonly caption: string;
  readonly chart?: Chart;
}

const STYLE = html`<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, p { margin: 0; overflow-wrap: anywhere; }
h2 { margin-top: 2.2rem; font-size: 1.2rem; }
p { opacity: 0.75; }
section > div { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; align-items: start; margin-top: 0.8rem; overflow-x: auto; }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.1rem 0.6rem; border-bottom: 1px solid #8884; text-align: left; }
.number { text-align: right; }
svg { width: 460px; max-width: 100%; font-size: 12px; fill: currentColor; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; }
.grid { stroke: #8884; }
.ideal { stroke: #888; stroke-dasharray: 4; }
.series0 { color: #2b7bd0; } .series1 { color: #d9730d; } .series2 { color: #1a9c78; }
.series0, .series1, .series2 { fill: currentColor; }
</style>`;

/** One page that needs no other file, and may load none. Sections with no rows are left out. */
export function page(title: string, subject: string, sections: readonly Section[]): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}: ${subject}</title>
${STYLE}
<h1>${title}</h1>
<p>${subject}</p>
${sections.filter(({ rows }) => rows.length > 0).map(section)}
</html>
`.source;
}

function section({ title, caption, chart, rows }: Section): Markup {
  return html`<section>
<h2>${title}</h2>
<p>${caption}</p>
<div>${chart ? lineChart(title, chart) : ""}${table(rows)}</div>
</section>
`;
}

function table(rows: readonly object[]): Markup {
  const cells = rows.map((row): unknown[] => Object.values(row));
  const kinds = cells[0].map((value) => (typeof value === "number" ? "number" : "text"));
  const places = kinds.map((_, column) => (cells.every((row) => Number.isInteger(row[column])) ? 0 : 3));
  const text = (value: unknown, column: number): string =>
    typeof value === "number" ? value.toFixed(places[column]) : [value].flat().join(PATH_SEPARATOR);
  const head = Object.keys(rows[0]).map((name, column) => html`<th class="${kinds[column]}">${name}</th>`);
  const body = cells.map(
    (row) =>
      html`<tr>${row.map((value, column) => html`<td class="${kinds[column]}">${text(value, column)}</td>`)}</tr>\n`,
  );
  return html`<table>\n<tr>${head}</tr>\n${body}</table>`;
}
