// The product exports of shops, each known by a set of its column names.
import { columnKey } from "../../tables/columns.js";

/** The column of handles in a Shopify export, or -1. */
export function findHandleColumn(header: readonly string[]): number {
  const keys = header.map(columnKey);
  const isExport =
    keys.includes("title") && keys.some((key) => /^(bodyhtml|vendor|variant.|option1.|imagesrc)/.test(key));
  return isExport ? keys.findIndex((key) => /^(url)?handle$/.test(key)) : -1;
}

/** Returns a filter that keeps each product's first row. Its variants and images follow it, with the same handle. */
export function productFilter(
  header: readonly string[],
  handle: number,
): (row: readonly string[]) => boolean {
  const title = header.findIndex((name) => columnKey(name) === "title");
  let product: readonly string[] = [];
  return (row) => {
    const isPart =
      row[handle] !== "" && row[handle] === product[handle] && ["", product[title]].includes(row[title]);
    if (!isPart) product = row;
    return !isPart;
  };
}

/** In any language, WooCommerce starts with the id and then the type, whose values it does not translate. */
export function isWooCommerceExport(rows: readonly (readonly string[])[]): boolean {
  const types = rows.slice(0, 20).map((row) => row[1] ?? "");
  return (
    types.length > 0 && types.every((type) => /^(simple|variable|variation|grouped|external)(,|$)/.test(type))
  );
}
