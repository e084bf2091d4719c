/** Whether a cell holds nothing, or the dashes that Google Ads writes for nothing. */
export function isEmptyCell(cell: string): boolean {
  // A fast path: the pattern runs only if the first character could be a space or a dash.
  const first = cell.charCodeAt(0);
  return cell === "" || ((first <= 0x2d || first === 0xa0) && /^\s*(--\s*)?$/.test(cell));
}

/** A string as Python prints it, or one of its constants. */
const PYTHON_TOKEN =
  /'([^'\\]*(?:\\.[^'\\]*)*)'?(\s+(?=['"]))?|"[^"\\]*(?:\\.[^"\\]*)*"?(\s+(?=['"]))?|\b(?:None|nan|True|False)\b/g;

/** The items of a cell that holds a list, in JSON or as pandas and NumPy save one: `['a', 'b']`, `['a' 'b']`. */
export function parseList(cell: string): unknown[] | undefined {
  if (cell[0] !== "[" || !/^\[\s*([[{"'\]]|(\d[\d.]*|true|false)\s*[,\]]|[01]\.? [01][\d. ]*\])/i.test(cell))
    return undefined;
  const list = parseJson(cell) ?? parseJson(pythonToJson(cell));
  // A list of paths is as deep as a cell's list gets.
  return list?.some((item) => Array.isArray(item) && item.some(Array.isArray)) ? undefined : list;
}

function parseJson(text: string): unknown[] | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function pythonToJson(list: string): string {
  if (/^[[\]\d. ]+$/.test(list)) return `[${list.match(/\d+(\.\d+)?/g)}]`;
  return list.replace(PYTHON_TOKEN, (token, inner?: string, gap?: string, otherGap?: string) => {
    const comma = gap || otherGap ? "," : "";
    if (inner === undefined)
      return /^"/.test(token) ? token + comma : /^[TF]/.test(token) ? token.toLowerCase() : "null";
    const escapes = inner.replace(/\\(.)|"/g, (all, char) =>
      char === "'" ? char : char === "x" ? "\\u00" : char ? all : '\\"',
    );
    return `"${escapes}"${comma}`;
  });
}

export function hasUnpairedQuote(text: string): boolean {
  return text.split('"').length % 2 === 0;
}

/** Names pasted from a web page bring no-break spaces, which would make two categories of one. */
export function withPlainSpaces(name: string): string {
  return name.replaceAll("\u00a0", " ");
}
