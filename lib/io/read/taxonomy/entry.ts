import { type Input, lineError, quote } from "../../bytes/input.js";
import { parseList } from "../../tables/cells.js";

/** A category as a file lists it. */
export interface Entry {
  id?: string;
  readonly path: string[];
  readonly line: number;
}

/** Splits `A > B`, the Topics API's `/A/B`, or a JSON list. Elsewhere a name may hold `/`. */
export function parsePath(input: Input, line: number, text: string): string[] {
  const separator = text.includes(" > ") || /<|>[\d=]/.test(text) ? /\s>\s/ : ">";
  const names =
    parseList(text)?.map(String) ??
    (/^\/[^>]*$/.test(text) ? text.slice(1).replace(/\/$/, "").split("/") : text.split(separator));
  const path = names.map((name) => name.trim());
  if (path.includes("")) throw lineError(input, line, `the path ${quote(text)} has an empty name`);
  return path;
}
