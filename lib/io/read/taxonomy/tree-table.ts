import { type Input, lineError, quote } from "../../bytes/input.js";
import { MAX_DEPTH, nestedTooDeep } from "../../bytes/limits.js";
import { columnError, columnKey, columnsWhere, findColumn, isOneOf } from "../../tables/columns.js";
import { readTable, withColumns } from "../../tables/read-table.js";
import { type Entry, parsePath } from "./entry.js";

const NAMES = {
  id: ["unique id", "id", "category id", "topic id", "criterion id", "node id", "iab code", "code", "gid"],
  parent: ["parent id", "parent", "parent code", "parent category id", "parent category"],
  path: ["path", "full path", "category path", "full name", "breadcrumb"],
  name: ["name", "category name", "category", "iab category", "topic", "label", "title"],
  level: ["tier", "level", "depth"],
};
const TIER = /^(?:tier|level|l|category)(\d+)$/;
/** How tables say "no parent", unless a category has such an id. */
const NO_PARENT = /^(|0|0\.0|-1|-+|null|none|nan|n\/a|root|\\N)$/i;

type Row = Record<keyof typeof NAMES, string> & { tiers: string[]; line: number };

const isNamed = isOneOf(Object.values(NAMES).flat());

export function isTaxonomyColumn(key: string): boolean {
  return isNamed(key) || TIER.test(key);
}

/** Reads a table that gives paths, a column for each tier, parents' ids, or levels in outline order. */
export async function readTreeTable(input: Input): Promise<Entry[]> {
  const rows = await readTreeRows(input);
  const parents = linkParents(input, rows);
  const listed = new Set(rows.map(({ tiers }) => tiers.join("\n")));

  // Where tier columns and the parent id disagree, as in IAB's files, the tiers win. The parent id is used
  // if the tiers leave out the row's own name, or name a parent that no row lists (a misspelling).
  function pathOf(row: Row): string[] {
    const { path, tiers, name, line } = row;
    const parent = parents.get(row);
    const ownName = name || tiers.at(-1) || path;
    if (!ownName) throw lineError(input, line, "the category has no name");
    if (path && !(parent && !/[>/[]/.test(path))) return parsePath(input, line, path);
    if (!parent) return tiers.length > 0 ? tiers : parsePath(input, line, ownName);
    const above = pathOf(parent);
    const stopsShort = tiers.length === 0 || tiers.join("\n") === above.join("\n");
    const hasUnlistedParent = tiers.length > 1 && !listed.has(tiers.slice(0, -1).join("\n"));
    if (!stopsShort && !hasUnlistedParent) return tiers;
    return ownName.includes(" > ") ? parsePath(input, line, ownName) : [...above, ownName];
  }

  return rows.map((row) => ({ id: row.id || undefined, path: pathOf(row), line: row.line }));
}

async function readTreeRows(input: Input): Promise<Row[]> {
  const findColumns = (all: readonly string[]) => {
    // IAB's mappings set two taxonomies side by side.
    const second = columnsWhere(all, (key) => key === "name")[1];
    if (second) input.notice("it maps one taxonomy to another; reading the first of them");
    const header = all.slice(0, second);
    const columns = Object.entries(NAMES).map(
      ([field, names]) => [field, findColumn(header, names)] as const,
    );
    const tierOf = (column: number) => Number(TIER.exec(columnKey(header[column]))?.[1]);
    const tiers = columnsWhere(header, (key) => TIER.test(key)).sort((a, b) => tierOf(a) - tierOf(b));
    if (tiers.length === 0 && findColumn(header, [...NAMES.path, ...NAMES.name]) < 0) {
      throw columnError(input, header, 'has no column "name" or "path"');
    }
    return { columns, tiers };
  };
  const all: Row[] = [];
  const blocks = readTable(input, isTaxonomyColumn);
  for await (const [{ rows, lines }, { columns, tiers }] of withColumns(blocks, findColumns)) {
    for (const [index, cells] of rows.entries()) {
      // The rule under a Markdown table's header.
      if (cells.every((cell) => /^[\s:-]*$/.test(cell))) continue;
      const fields = columns.map(([field, column]) => [field, cells[column]?.trim() ?? ""]);
      const names = tiers.flatMap((column) => cells[column].trim() || []);
      all.push({ ...Object.fromEntries(fields), tiers: names, line: lines[index] });
    }
  }
  return all;
}

/** Finds each row's parent, and refuses one that is unknown, too deep, or its own descendant. */
function linkParents(input: Input, rows: Row[]): Map<Row, Row> {
  const byId = new Map(rows.toReversed().map((row) => [row.id || row.name, row]));
  const hasParents = rows.some(({ parent }) => parent);
  const parents = new Map<Row, Row>();
  const levelOf = ({ level }: Row) => Number(/\d+/.exec(level)?.[0] ?? 0);
  /** The latest row at each level. */
  const outline: Row[] = [];
  for (const row of rows) {
    const level = hasParents ? 0 : levelOf(row) - levelOf(rows[0]);
    if (level > outline.length || level < 0)
      throw lineError(input, row.line, `${quote(row.name)} has no parent one level up`);
    outline.splice(level, outline.length, row);
    // pandas writes 12 as 12.0 in a column that has gaps.
    const parent = row.parent
      ? (byId.get(row.parent) ?? byId.get(row.parent.replace(/\.0$/, "")))
      : outline[level - 1];
    const name = quote(row.name || row.id);
    if (!parent && !NO_PARENT.test(row.parent))
      throw lineError(input, row.line, `${name} has the unknown parent ${quote(row.parent)}`);
    // Ad Product 2.0 has rows that are their own parent; their tiers say what was meant.
    if (parent && !(parent === row && row.tiers.length > 0)) parents.set(row, parent);
  }
  for (const row of rows) {
    const chain = [row];
    for (let above = parents.get(row); above; above = parents.get(above)) {
      if (chain.includes(above)) {
        const cycle = [...chain.slice(chain.indexOf(above)), above].map(({ id, name }) =>
          id ? `${id} ${quote(name)}` : quote(name),
        );
        throw lineError(input, above.line, `the parents form a cycle: ${cycle.join(" → ")}`);
      }
      if (chain.push(above) > MAX_DEPTH) throw nestedTooDeep(input, row.line);
    }
  }
  return parents;
}
