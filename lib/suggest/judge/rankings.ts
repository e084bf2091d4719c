import type { Category } from "../../taxonomy/category.js";
import type { MatchWeighting } from "../published.js";
import { SubtreeCounter } from "../subtree-counter.js";
import type { Suggester } from "../suggester.js";
import type { Weighting } from "../suggestion.js";

export const CONTENT_MEASURES = ["df", "df-icf"] as const;
export const MATCH_WEIGHTINGS = ["df", "scf", "lcf"] as const;
export const SENSE_WEIGHTINGS = ["auto", ...MATCH_WEIGHTINGS] as const;
/** How many matched concepts are judged for a keyword. */
export const JUDGED_MATCHES = 5;

/** Each method's rankings, cut at the rank down to which they are judged. */
export class Rankings {
  private counter?: SubtreeCounter;

  constructor(
    readonly suggester: Suggester,
    readonly top: number,
  ) {}

  suggestions(keyword: string, weighting: Weighting): string[] {
    const { senses } = this.suggester.suggest(keyword, { weighting, flat: true, top: this.top });
    return senses.flatMap(({ keywords }) => keywords.map(({ text }) => text));
  }

  senses(keyword: string, weighting: Weighting): number[] {
    const { senses } = this.suggester.suggest(keyword, { weighting });
    return senses.flatMap(
      ({ concept }) => this.suggester.index.taxonomy.findPath((concept as Category).path) ?? [],
    );
  }

  matches(keyword: string, weighting: MatchWeighting): number[] {
    return this.suggester.match(keyword, weighting).slice(0, JUDGED_MATCHES);
  }

  /** A model holds only the contents by DF-ICF, so both kinds are counted afresh. */
  content(node: number, measure: (typeof CONTENT_MEASURES)[number]): string[] {
    const { index } = this.suggester;
    this.counter ??= new SubtreeCounter(index.taxonomy, index.data);
    return this.counter.best(node, this.top, measure).map((phrase) => index.spelling(phrase));
  }
}
