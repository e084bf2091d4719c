import { AdtopicError } from "../errors.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { textAt } from "../text/text-batch.js";

/**
 * For each of a model's nodes, the node of another taxonomy that its code names. One with no code there takes
 * its parent's, and at the top level `ROOT`. `name` is what messages call the other taxonomy.
 */
export function nodesByCode(own: Taxonomy, other: Taxonomy, name: string, scheme?: string): Int32Array {
  const lists = new Map(own.data.codes.map(({ scheme, ids }) => [scheme, ids]));
  if (own.data.scheme) lists.set(own.data.scheme, own.data.ids);
  const schemes = [...lists.keys()];
  const chosen = scheme ?? other.data.scheme ?? (schemes.length === 1 ? schemes[0] : undefined);
  const codes = chosen === undefined ? undefined : lists.get(chosen);
  if (!codes) {
    const remedy =
      schemes.length > 0 ? `name one of its schemes: ${schemes.join(", ")}` : "build it with a mapping";
    throw new AdtopicError("BAD_INPUT", `the model has no codes for ${chosen ?? name}; ${remedy}`);
  }

  const nodes = new Int32Array(own.size);
  own.parents.forEach((parent, node) => {
    const found = other.data.hasOwnIds ? other.findId(textAt(codes, node)) : undefined;
    nodes[node] = found ?? (parent === ROOT ? ROOT : nodes[parent]);
  });
  if (nodes.every((node) => node === ROOT))
    throw new AdtopicError("BAD_INPUT", `none of the model's ${chosen} codes is an id in ${name}`);
  return nodes;
}
