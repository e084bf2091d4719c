// Several labels in one cell, with a separator that a category's name may hold too.
import { AdtopicError } from "../../../errors.js";
import { pathKey, splitPath } from "../../../taxonomy/taxonomy.js";
import { quote } from "../../bytes/input.js";

const SEPARATORS = ["\n", "|", ";", ","];

function partsOf(label: string, separator: string): string[] {
  return label.split(separator).flatMap((part) => part.trim() || []);
}

/** With a taxonomy: splits a label that is no category into parts that all are. */
export function splitKnownLabels(labels: string[], isCategory: (label: string) => boolean): string[] {
  if (!labels.some((label) => /[\n|;,]/.test(label))) return labels;
  return labels.flatMap((label) => {
    if (isCategory(label)) return label;
    for (const separator of SEPARATORS.filter((separator) => label.includes(separator))) {
      const found = joinIntoCategories(label.split(separator), separator, isCategory);
      if (found) return found;
    }
    return label;
  });
}

/** How often one category's path may hold the separator. */
const MAX_PIECES = 12;

/** Joins pieces again where a name holds the separator, longest match first. */
function joinIntoCategories(pieces: string[], separator: string, isCategory: (label: string) => boolean) {
  const labels: string[] = [];
  for (let from = 0, to = 0; from < pieces.length; from = to) {
    const joined = () => pieces.slice(from, to).join(separator).trim();
    to = Math.min(pieces.length, from + MAX_PIECES);
    while (to > from && joined() !== "" && !isCategory(joined())) to--;
    if (to === from) return undefined;
    if (joined() !== "") labels.push(joined());
  }
  return labels.length > 0 ? labels : undefined;
}

/**
 * With no taxonomy, all the labels together tell. A character separates labels if, in half of the labels that have
 * it, a part after the first starts with a known top-level category. Returns a function that splits a label.
 */
export function inferLabelLists(
  labels: Iterable<string>,
  onNotice?: (message: string) => void,
): (label: string) => string[] {
  const distinct = [...new Set(labels)];
  const rootOf = (label: string) => pathKey(splitPath(label).slice(0, 1));
  for (const separator of SEPARATORS) {
    const split = distinct.map((label) => partsOf(label, separator));
    // A label's first part shows a root if it is the whole label, or it or the next part goes on below that root.
    const roots = new Set(
      split.flatMap(([first = "", second]) =>
        second === undefined || first.includes(">") || rootOf(second) === rootOf(first) ? rootOf(first) : [],
      ),
    );
    const isRooted = (part: string) => roots.has(rootOf(part));
    const lists = split.filter((parts) => parts.length > 1);
    const isList = (parts: string[]) =>
      parts.slice(1).some(isRooted) || (separator !== "," && parts.every((part) => part.includes(">")));
    if (lists.length === 0) continue;
    if (lists.filter(isList).length * 2 < lists.length) {
      if (separator === "|") onNotice?.('reading "|" in labels as part of a name; a path is joined by ">"');
      continue;
    }
    // Commas are common in names too, as in "Food, Beverages & Tobacco".
    const unclear = separator === "," ? lists.find((parts) => !isList(parts)) : undefined;
    if (unclear) {
      const problem = `commas separate labels, so ${quote(unclear.join(", "))} could be one label or several`;
      throw new AdtopicError("BAD_INPUT", `${problem}; give --taxonomy, or separate labels with "|"`);
    }
    onNotice?.(`reading ${quote(separator)} as a separator of labels`);
    return (label) => {
      const parts = partsOf(label, separator);
      return parts.length > 1 ? parts : [label];
    };
  }
  return (label) => [label];
}
