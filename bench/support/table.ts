type Cell = string | number;
export type Row = Record<string, Cell>;

function format(cell: Cell = ""): string {
  if (typeof cell === "string") return cell;
  return cell >= 100 || Number.isInteger(cell) ? Math.round(cell).toLocaleString("en") : cell.toPrecision(3);
}

export function times(ratio: number): string {
  return `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`;
}

/** Prints rows as a Markdown table, with a column for each key. */
export function printTable(title: string, rows: readonly Row[]): void {
  const names = [...new Set(rows.flatMap(Object.keys))];
  const lines = [names, names.map(() => "---"), ...rows.map((row) => names.map((name) => format(row[name])))];
  const widths = names.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  console.log(`\n${title}\n`);
  for (const line of lines)
    console.log(`| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`);
}
