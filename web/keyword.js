import { call } from "./api.js";
import { bar, element, fieldById, fill, note, percent } from "./dom.js";

/** @typedef {import("../lib/index.js").ConceptTree} ConceptTree */

const MAX_BRANCHES = 2;
const MAX_LEVELS = 2;

/** A keyword's senses, each with its branch of the tree and its keywords. @param {string} keyword */
export async function renderKeyword(keyword) {
  /** @type {import("../lib/index.js").Suggestion} */
  const { senses } = await call(`v1/suggest?${new URLSearchParams({ keyword, top: "6" })}`);
  if (senses.length === 0) return [note("The model has no keywords for this one.")];
  const total = senses.reduce((sum, { weight }) => sum + weight, 0);
  return senses.map(({ concept, weight, keywords, tree }) => {
    const path = concept?.path ?? ["All topics"];
    const branches = (find(tree, concept?.id) ?? tree).children;
    return element(
      "div",
      { className: "sense" },
      bar(path, weight / total, percent(weight / total)),
      ...treeOf(branches, path, 1),
      element("div", { className: "chips" }, ...keywords.map(({ text }) => chip(text))),
    );
  });
}

/**
 * @param {ConceptTree} tree
 * @param {string | undefined} id
 * @returns {ConceptTree | undefined}
 */
function find(tree, id) {
  return tree.concept?.id === id ? tree : tree.children.map((child) => find(child, id)).find(Boolean);
}

/** @param {string} text */
function chip(text) {
  return element(
    "button",
    { type: "button", className: "chip", onclick: () => fill(fieldById("keyword"), text) },
    text,
  );
}

/**
 * The heaviest branches. Each is named by what its path adds to the one above, since the tree skips levels.
 * @param {ConceptTree[]} branches
 * @param {readonly string[]} above
 * @param {number} level
 * @returns {HTMLElement[]}
 */
function treeOf(branches, above, level) {
  if (branches.length === 0 || level > MAX_LEVELS) return [];
  const items = branches.slice(0, MAX_BRANCHES).flatMap(({ concept, children }) => {
    const path = concept?.path ?? [];
    const added = path.findIndex((name, depth) => name !== above[depth]);
    const below = treeOf(children, path, level + 1);
    return [element("li", { className: "branch" }, path.slice(added).join(" › "), ...below)];
  });
  return [element("ul", { className: "tree" }, ...items)];
}
