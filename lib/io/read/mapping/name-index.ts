import { appendTo } from "../../../arrays.js";
import { isRenaming, nameKey, stemsOf } from "./names.js";

/** An id and its names from the top level down. A mapping's row may give only the last name, or none. */
export interface Named {
  readonly id: string;
  readonly path: readonly string[];
}

/** A name or a stem that more categories have than this identifies none of them. */
const MAX_POSTINGS = 200;
/** The Dice coefficient of their stems from which two names are similar. */
const MIN_DICE = 0.5;

export const nameOf = ({ path }: Named): string => path.at(-1) ?? "";

/** Finds a taxonomy's categories by id and by name. Several may share a path, or an id, the broadest of them first. */
export class NameIndex {
  private readonly byId = new Map<string, Named[]>();
  private readonly byName = new Map<string, Named[]>();
  private readonly byStem = new Map<string, Named[]>();
  private readonly stemCounts = new Map<Named, number>();

  constructor(categories: readonly Named[]) {
    for (const category of categories) {
      const stems = new Set(stemsOf(nameOf(category)));
      appendTo(this.byId, category.id, category);
      if (stems.size > 0) appendTo(this.byName, nameKey(nameOf(category)), category);
      for (const stem of stems) appendTo(this.byStem, stem, category);
      this.stemCounts.set(category, stems.size);
    }
  }

  withId(id: string): readonly Named[] {
    return this.byId.get(id) ?? [];
  }

  hasName(row: Named): boolean {
    return this.byName.has(nameKey(nameOf(row)));
  }

  /** The categories with a row's name that share the most of its ancestors' names, and then its very spelling. */
  namesakes(row: Named): Named[] {
    const found = this.byName.get(nameKey(nameOf(row))) ?? [];
    if (found.length > MAX_POSTINGS) return [];
    const above = new Set(row.path.slice(0, -1).map(nameKey));
    return best(found, (category) => {
      const own = category.path.slice(0, -1);
      const shared = above.size > 0 ? own.filter((name) => above.has(nameKey(name))).length : 0;
      const isAsDeep = above.size > 0 && category.path.length === row.path.length;
      return 4 * shared + 2 * +isAsDeep + +(nameOf(category) === nameOf(row));
    });
  }

  /** The categories whose names are the most similar to a row's, if any is. With `hasTiers`, only those as deep. */
  similar(row: Named, hasTiers = false): Named[] {
    const stems = new Set(stemsOf(nameOf(row)));
    const shared = new Map<Named, number>();
    for (const stem of stems) {
      const postings = this.byStem.get(stem) ?? [];
      if (postings.length > MAX_POSTINGS) continue;
      for (const category of postings) shared.set(category, (shared.get(category) ?? 0) + 1);
    }
    const dice = (category: Named): number =>
      (2 * (shared.get(category) ?? 0)) / (stems.size + (this.stemCounts.get(category) ?? 0));
    const isAsDeep = ({ id }: Named): boolean => this.withId(id)[0].path.length === row.path.length;
    const found = [...shared.keys()].filter((category) => dice(category) >= MIN_DICE);
    return best(hasTiers ? found.filter(isAsDeep) : found, dice);
  }
}

/** Whether a row may have a category's parent: either's parent is among the other's ancestors, or is not given. */
export function hasParentOf(row: Named, category: Named): boolean {
  const isAbove = (parent: string | undefined, { path }: Named): boolean =>
    parent === undefined || path.slice(0, -1).some((name) => isRenaming(name, parent));
  return isAbove(row.path.at(-2), category) || isAbove(category.path.at(-2), row);
}

function best(categories: readonly Named[], scoreOf: (category: Named) => number): Named[] {
  const scores = categories.map(scoreOf);
  const top = scores.reduce((most, score) => Math.max(most, score), 0);
  return categories.filter((_, at) => scores[at] === top);
}

export function haveTiers(rows: readonly Named[]): boolean {
  return rows.some(({ path }) => path.length > 1);
}
