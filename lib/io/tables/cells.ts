/** Whether a cell holds nothing, or the dashes that Google Ads writes for nothing. */
export function isEmptyCell(cell: string): boolean {
  // A fast path: the pattern runs only if the first character could be a space or a dash.
  const first = cell.charCodeAt(0);
  return cell === "" || ((first <= 0x2d || first === 0xa0) && /^\s*(--\s*)?$/.test(cell));
}

/** The items of a cell that holds a JSON list. */
export function parseList(cell: string): unknown[] | undefined {
  if (cell[0] !== "[" || !/^\[\s*([[{"\]]|\d+\s*[,\]])/.test(cell)) return undefined;
  try {
    return JSON.parse(cell);
  } catch {
    return undefined;
  }
}

/** Names pasted from a web page bring no-break spaces, which would make two categories of one. */
export function withPlainSpaces(name: string): string {
  return name.replaceAll("\u00a0", " ");
}
