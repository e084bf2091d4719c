// The product exports of shops, each known by a set of its column names.

import { columnKey } from "../../tables/columns.js";
import { filterRows, type RawRows } from "../../tables/row-block.js";

/** The column of handles in a Shopify export, or -1. */
export function findHandleColumn(header: readonly string[]): number {
  const keys = header.map(columnKey);
  const isExport =
    keys.includes("title") && keys.some((key) => /^(bodyhtml|vendor|variant.|option1.|imagesrc)/.test(key));
  return isExport ? keys.findIndex((key) => /^(url)?handle$/.test(key)) : -1;
}

/** Keeps each product's first row. Its variants and images follow it, with the same handle. */
export function productFilter(header: readonly string[], handle: number) {
  const title = header.findIndex((name) => columnKey(name) === "title");
  const handles = new Set<string>();
  let previous = "";
  const isProduct = (row: readonly string[]): boolean => {
    const [own, name] = [row[handle].trim(), row[title].trim()];
    // Some tools repeat the title on each variant.
    if (own !== "" && handles.has(own) && (name === "" || `${own} ${name}` === previous)) return false;
    // A copy, since a cell keeps its whole block of the file in memory.
    handles.add(Buffer.from(own).toString());
    previous = `${own} ${name}`;
    return true;
  };
  return { filter: (block: RawRows) => filterRows(block, isProduct), finish() {} };
}

/** In any language, WooCommerce starts with the id and then the type, whose values it does not translate. */
export function isWooCommerceExport(rows: readonly (readonly string[])[]): boolean {
  const types = rows.slice(0, 20).map((row) => row[1] ?? "");
  return (
    types.length > 0 && types.every((type) => /^(simple|variable|variation|grouped|external)(,|$)/.test(type))
  );
}
