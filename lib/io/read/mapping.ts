import { basename } from "node:path";
import { PATH_SEPARATOR, type TaxonomySource } from "../../taxonomy/category.js";
import { type Input, inputError, type ReadOptions, readWhole } from "../bytes/input.js";
import type { Source } from "../bytes/source.js";
import { isEmptyCell } from "../tables/cells.js";
import { columnError, columnKey, columnsWhere } from "../tables/columns.js";
import { firstLines } from "../tables/header.js";
import { readTable, withColumns } from "../tables/read-table.js";
import { schemesNamedIn } from "./taxonomy/schemes.js";

/** Ids of one taxonomy, with their ids in others. */
export interface Mapping {
  /** The file, for messages. */
  readonly name: string;
  /** The scheme of the source ids, if the file tells. */
  readonly from?: string;
  /** The schemes of the codes. */
  readonly schemes: readonly string[];
  /** For each source id, `{ scheme: id }`. */
  readonly codes: ReadonlyMap<string, Readonly<Record<string, string>>>;
}

const ID_COLUMN = /(?<!parent)(id|code)$|^(source|target|from|to)$|^iab(adproduct|content|audience)\d+$/;
const OTHER_COLUMN = /^(name|path|category|parent(id)?|tier\d*|notes?)$/;

/** Reads a table whose column `id`, or first id column, holds the source ids, and whose others hold their codes. */
export function readMapping(source: Source, options: ReadOptions = {}): Promise<Mapping> {
  return readWhole(source, options, async (input) => {
    const codes = new Map<string, Record<string, string>>();
    const blocks = readTable(input, (key) => ID_COLUMN.test(key) || OTHER_COLUMN.test(key));
    let layout: ReturnType<typeof findLayout> | undefined;
    let conflicts = 0;
    for await (const [{ rows }, columns] of withColumns(blocks, (header) => findLayout(input, header))) {
      layout = columns;
      for (const row of rows) {
        const id = row[columns.source].trim();
        const found = columns.targets.flatMap(({ column, scheme }) =>
          isEmptyCell(row[column]) ? [] : [[scheme, row[column].trim()]],
        );
        if (id === "" || found.length === 0) continue;
        const earlier = codes.get(id);
        if (found.some(([scheme, code]) => (earlier?.[scheme] ?? code) !== code)) conflicts++;
        codes.set(id, { ...Object.fromEntries(found), ...earlier });
      }
    }
    if (!layout || codes.size === 0) throw inputError(input, "maps no ids");
    if (conflicts > 0)
      input.notice(`${conflicts} of its rows map an id a second time; each id keeps its first code`);
    const schemes = layout.targets.map(({ scheme }) => scheme);
    return { name: input.name, from: layout.from, schemes, codes };
  });
}

/** IAB names the two taxonomies in a banner above the header, or only in the file's name. */
function findLayout(input: Input, header: readonly string[]) {
  const named = [...header.keys()].filter((column) => header[column] !== "");
  const ids = columnsWhere(header, (key) => ID_COLUMN.test(key));
  const columns =
    ids.length > 1 ? ids : named.filter((column) => !OTHER_COLUMN.test(columnKey(header[column])));
  const source =
    columns.find((column) => /^(id|(source|from)(id)?)$/.test(columnKey(header[column]))) ?? columns[0];
  const others = columns.filter((column) => column !== source);
  if (others.length === 0)
    throw columnError(input, header, "needs a column of ids and a column of their codes");
  const banners = others.length === 1 ? [...firstLines(input.head).slice(0, 4), basename(input.name)] : [];
  const [from, to] = banners.map(schemesNamedIn).find(({ length }) => length === 2) ?? [];
  const targets = others.map((column) => ({
    column,
    scheme: schemesNamedIn(header[column])[0] ?? to ?? schemeName(header[column]),
  }));
  return { source, targets, from: schemesNamedIn(header[source])[0] ?? from };
}

/** The column "Shopify ID" holds codes of the scheme `shopify`. */
function schemeName(column: string): string {
  return column
    .toLowerCase()
    .replace(/[\s_-]+(id|code)$/, "")
    .replace(/[\s_]+/g, "-");
}

/**
 * Adds a mapping's codes to the categories. They are matched by their code in the mapping's source scheme, or
 * else by their id. One that the mapping skips takes the codes of its nearest mapped ancestor.
 */
export function applyMapping<T extends TaxonomySource>(taxonomy: T, { name, from, codes }: Mapping): T {
  const { scheme, categories } = taxonomy;
  const byCode =
    from !== undefined && from !== scheme && categories.some((category) => category.codes?.[from]);
  if (from && scheme && from !== scheme && !byCode)
    throw inputError({ name }, `maps the ids of ${from}, but the taxonomy is ${scheme}`);
  const byPath = new Map<string, Readonly<Record<string, string>>>();
  for (const category of categories) {
    const found = codes.get((byCode ? category.codes?.[from] : category.id) ?? "");
    if (found) byPath.set(category.path.join(PATH_SEPARATOR), found);
  }
  if (byPath.size === 0) throw inputError({ name }, "maps none of the taxonomy's ids");
  return {
    ...taxonomy,
    categories: categories.map((category) => {
      const inherited = category.path.map((_, depth) =>
        byPath.get(category.path.slice(0, depth + 1).join(PATH_SEPARATOR)),
      );
      return inherited.some(Boolean)
        ? { ...category, codes: Object.assign({}, ...inherited, category.codes) }
        : category;
    }),
  };
}
