import type { Column } from "../table.js";
import { distinctNames, type LayoutOptions } from "./layout.js";

export const CATEGORY_COLUMNS: readonly Column[] = [
  { name: "category_id", type: "text" },
  { name: "category", type: "text" },
  { name: "score", type: "decimal" },
  { name: "confidence", type: "decimal" },
];

const textColumn = (name: string): Column => ({ name, type: "text" });

/** The best category and the reason, further categories, codes, and then the user's columns. */
export function resultColumns(
  { top, codeSchemes = [], hasLanguages, thorough, explain }: LayoutOptions,
  header: readonly string[],
): Column[] {
  const ours: Column[] = [
    { name: "row", type: "integer" },
    textColumn("id"),
    ...CATEGORY_COLUMNS,
    textColumn("reason"),
  ];
  for (let rank = 2; rank <= top; rank++)
    ours.push(...CATEGORY_COLUMNS.map(({ name, type }) => ({ name: `${name}_${rank}`, type })));
  ours.push(...codeSchemes.map(textColumn));
  if (hasLanguages) ours.push(textColumn("language"));
  if (thorough) ours.push(textColumn("second_opinion"));
  if (explain) ours.push(textColumn("explanation"));
  const names = ours.map(({ name }) => name);
  return [...ours, ...distinctNames(header, names).map(textColumn)];
}
