import { IAB_OUTLINES } from "./iab-outlines.js";

const TOKEN = /[()]|([^\s()]*?)(\d+)\.\.(\d+)|[^\s()]+/g;

/** Each id of an IAB taxonomy, with the ids above it. All are in lower case. */
export function iabAncestors(scheme: string): Map<string, readonly string[]> {
  const ancestors = new Map<string, readonly string[]>();
  let above: readonly string[] = [];
  let latest = "";
  for (const [token, prefix, from, to] of (IAB_OUTLINES[scheme] ?? "").toLowerCase().matchAll(TOKEN)) {
    if (token === "(") above = [...above, latest];
    else if (token === ")") above = above.slice(0, -1);
    else if (from === undefined) ancestors.set(token, above);
    else for (let n = Number(from); n <= Number(to); n++) ancestors.set(prefix + n, above);
    latest = token;
  }
  return ancestors;
}
