/** A number of inches at the end of a cell, as in `TV 55`. */
const INCHES = /(?:^|[ x(])\d\d?(?:[.,/]\d)?$/;

/**
 * Whether stray quotes may have merged rows or cells into this row: an opening quote, as in `"Best pizza`, and a
 * later inch mark make valid CSV. It is `likely` with an inch mark, or with an id on the first and last line.
 */
export function mergedByQuotes(
  row: readonly string[],
  separator: string,
  width: number,
): "possible" | "likely" | undefined {
  const isShort = row.length < width;
  const column = row.findIndex((cell) => cell.includes("\n") || (isShort && cell.includes(separator)));
  const cell = row[column];
  // A doubled quote is the work of a program that quotes as it should.
  if (column < 0 || cell.includes('"')) return undefined;
  const endsInInches = INCHES.test(cell.slice(cell.lastIndexOf(separator) + 1).slice(-8));
  if (!cell.includes(separator)) return width === 1 && endsInInches ? "possible" : undefined;
  // Prose has a space after a comma, but in a number such as 1,000.
  const isProse = separator !== "\t" && !new RegExp(`[${separator}](?! |(?<=\\d.)\\d{3}\\b)`).test(cell);
  const lines = row
    .join(separator)
    .split("\n")
    .map((line) => line.split(separator));
  if (isProse || lines.some(({ length }) => length > width)) return undefined;
  const [first, last] = [lines[0], lines[lines.length - 1]];
  const areWhole = first.length === width && last.length === width;
  if (!areWhole && !(lines.length > 1 && row.length !== width)) return undefined;
  if (endsInInches) return "likely";
  const [firstHasId, lastHasId] = [first, last].map(
    ([start]) => column > 0 && /\d/.test(start) && !start.includes(" "),
  );
  if (firstHasId) return lastHasId ? "likely" : undefined;
  return "possible";
}
