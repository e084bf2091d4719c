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
/** How many ids on each side of a stale one are searched for the category that it meant. */
const NEARBY_IDS = 30;
/** A category that has only some of a name's stems must be more than this many times as similar as any nearby. */
const CLEAR_RATIO = 2;

/** Made when first needed: that loads ICU's tables, and most builds have no mapping. */
let collator: Intl.Collator | undefined;

export function compareIds(left: string, right: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(left, right);
}

export const nameOf = ({ path }: Named): string => path.at(-1) ?? "";

/** Finds a taxonomy's categories by id and by name. Several may share a path, or an id, the broadest of them first. */
export class NameIndex {
  private readonly byId = new Map<string, Named[]>();
  private readonly byName = new Map<string, Named[]>();
  private readonly byStem = new Map<string, Named[]>();
  private readonly stems = new Map<Named, ReadonlySet<string>>();
  private readonly ranks: ReadonlyMap<string, number>;
  /** The distinct ids, in order. */
  readonly ids: readonly string[];

  constructor(categories: readonly Named[]) {
    for (const category of categories) {
      const stems = new Set(stemsOf(nameOf(category)));
      appendTo(this.byId, category.id, category);
      if (stems.size > 0) appendTo(this.byName, nameKey(nameOf(category)), category);
      for (const stem of stems) appendTo(this.byStem, stem, category);
      this.stems.set(category, stems);
    }
    this.ids = [...this.byId.keys()].sort(compareIds);
    this.ranks = new Map(this.ids.map((id, rank) => [id, rank]));
  }

  /** An id's place in `ids`. */
  rankOf(id: string): number {
    return this.ranks.get(id) ?? Number.NaN;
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
    const postings = [...stems].map((stem) => this.byStem.get(stem) ?? []);
    const sharing = new Set(postings.filter(({ length }) => length <= MAX_POSTINGS).flat());
    const dice = (category: Named): number => this.dice(stems, category);
    const found = [...sharing].filter((category) => dice(category) >= MIN_DICE);
    return best(hasTiers ? found.filter(({ id }) => this.isAsDeep(row, id)) : found, dice);
  }

  /** Whether a row's name fits an id clearly better than any id near it. With `hasTiers`, it must be as deep too. */
  fitsClearly(row: Named, id: string, hasTiers: boolean): boolean {
    const stems = new Set(stemsOf(nameOf(row)));
    const fit = (other: string): number =>
      this.withId(other).reduce((most, category) => Math.max(most, this.dice(stems, category)), 0);
    const [own, rank] = [fit(id), this.rankOf(id)];
    // To override the row's own id takes more than a shared word.
    if (own <= (id === row.id ? 0 : MIN_DICE) || (hasTiers && !this.isAsDeep(row, id))) return false;
    const nearby = this.ids.slice(Math.max(0, rank - NEARBY_IDS), rank + NEARBY_IDS + 1);
    const limit = own === 1 ? 1 : own / CLEAR_RATIO;
    return nearby.every((other) => other === id || fit(other) < limit);
  }

  private isAsDeep(row: Named, id: string): boolean {
    return this.withId(id)[0].path.length === row.path.length;
  }

  private dice(stems: ReadonlySet<string>, category: Named): number {
    const own = this.stems.get(category) ?? new Set();
    const shared = [...stems].filter((stem) => own.has(stem)).length;
    return shared && (2 * shared) / (stems.size + own.size);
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
