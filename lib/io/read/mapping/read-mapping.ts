import { appendTo } from "../../../arrays.js";
import { type Input, inputError, type ReadOptions, readWhole } from "../../bytes/input.js";
import type { Source } from "../../bytes/source.js";
import { isEmptyCell } from "../../tables/cells.js";
import { readTable, withColumns } from "../../tables/read-table.js";
import { checkScheme, isRenumbered } from "../taxonomy/schemes.js";
import { doubtfulCodes } from "./check-codes.js";
import { findLayout, isMappingColumn } from "./layout.js";
import type { Named } from "./name-index.js";

/** `{ scheme: id }`. An id that is `undefined` is in doubt, so none is inherited in its place. */
export type Codes = Readonly<Record<string, string | undefined>>;

export interface MappingRow extends Named {
  readonly line: number;
  readonly codes: Codes;
  /** If the header does not say which columns hold the names: the path that each choice of them gives. */
  readonly possiblePaths: readonly (readonly string[])[];
}

/** Ids of one taxonomy, with their ids in others. */
export interface Mapping {
  /** The file, for messages. */
  readonly name: string;
  readonly notice: (message: string) => void;
  /** The scheme of the source ids, if the file tells. */
  readonly from?: string;
  /** The schemes of the codes. */
  readonly schemes: readonly string[];
  readonly rows: readonly MappingRow[];
}

/** A code with the names beside it, and the row that it is for. */
interface Code extends Named {
  readonly row: Pick<MappingRow, "line"> & { readonly codes: Record<string, string | undefined> };
}

/** Reads a table whose column `id`, or first id column, holds the source ids, and whose others hold their codes. */
export function readMapping(source: Source, options: ReadOptions = {}): Promise<Mapping> {
  return readWhole(source, options, async (input) => {
    const rows: MappingRow[] = [];
    const codesOfScheme = new Map<string, Code[]>();
    let claimed: string | undefined;
    const blocks = withColumns(readTable(input, isMappingColumn), (header) => findLayout(input, header));
    for await (const [block, { source, targets, tiers, possibleNames }] of blocks) {
      claimed = source.scheme;
      for (const [at, cells] of block.rows.entries()) {
        const id = cells[source.column].trim();
        if (id === "") continue;
        const pathOf = (columns: readonly number[]): string[] => pathIn(cells, columns, tiers);
        const possiblePaths = possibleNames.map((columns) => pathOf(columns));
        const row = { id, path: pathOf(source.names), line: block.lines[at], codes: {}, possiblePaths };
        rows.push(row);
        for (const { column, scheme, names } of targets) {
          if (!isEmptyCell(cells[column]))
            appendTo(codesOfScheme, scheme, { id: cells[column].trim(), path: pathOf(names), row });
        }
      }
    }
    if (codesOfScheme.size === 0) throw inputError(input, "maps no ids");
    const schemes = Array.from(codesOfScheme, ([scheme, codes]) => addCodes(input, scheme, codes));
    const from = claimed && (checkScheme(claimed, rows) ?? claimed);
    if (from !== claimed) input.notice(`its ids are those of ${from}, not those of ${claimed}`);
    return { name: input.name, notice: input.notice, from, schemes, rows };
  });
}

/** Gives the rows one column's codes, under the scheme that the codes really have, and returns that scheme. */
function addCodes(input: Input, claimed: string, codes: readonly Code[]): string {
  const scheme = checkScheme(claimed, codes);
  if (scheme === undefined || isRenumbered(scheme, codes))
    throw inputError(
      input,
      `gives codes that are not those of ${claimed}, which its header, banner or name says`,
    );
  if (scheme !== claimed) input.notice(`its codes are those of ${scheme}, not those of ${claimed}`);
  const doubtful = doubtfulCodes(scheme, codes);
  for (const code of codes) code.row.codes[scheme] ??= doubtful.has(code) ? undefined : code.id;
  const first = codes.find((code) => doubtful.has(code));
  if (first) {
    input.notice(
      `${doubtful.size} of its ${scheme} codes are left out, as the names beside them disagree; ` +
        `the first is on line ${first.row.line}`,
    );
  }
  return scheme;
}

/** The names in some cells, each of which holds a tier, a name or a path. A name may repeat the last tier. */
function pathIn(cells: readonly string[], columns: readonly number[], tiers: readonly number[]): string[] {
  const path: string[] = [];
  for (const column of columns.filter((column) => !isEmptyCell(cells[column]))) {
    const cell = cells[column].trim();
    const names = (/^\/[^>]*$/.test(cell) ? cell.split("/") : cell.split(">")).flatMap(
      (name) => name.trim() || [],
    );
    if (names.length > 1) path.splice(0, path.length, ...names);
    else if (tiers.includes(column) || names[0] !== path.at(-1)) path.push(...names);
  }
  return path;
}
