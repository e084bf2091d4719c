import { toFourPlaces } from "../rounding.js";
import { topK } from "../sparse/top-k.js";
import type { Category } from "../taxonomy/category.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { FIELD_SEPARATOR, textAt } from "../text/text-batch.js";
import type { AdIndex } from "./ad-index.js";
import type { Match, MatchResult } from "./match.js";
import type { PageProfile } from "./page-profile.js";

export interface Scored {
  readonly ad: number;
  readonly score: number;
  readonly nearness: number;
  readonly similarity: number;
}

const MAX_CATEGORIES = 5;
const MIN_SHARE = 0.05;
const MAX_TERMS = 5;
const MAX_CHARACTERS = 200;

/** Puts the latest page and its matches into words. */
export class Reporter {
  constructor(
    private readonly index: AdIndex,
    private readonly page: PageProfile,
    private readonly taxonomy: Taxonomy,
  ) {}

  pageCategories(): MatchResult["categories"] {
    const { columns, size, sums } = this.page.topics;
    return topK(columns, size, sums, MAX_CATEGORIES)
      .filter((node, rank) => rank === 0 || sums[node] >= MIN_SHARE)
      .map((node) => ({ ...this.taxonomy.category(node), share: toFourPlaces(sums[node]) }));
  }

  match({ ad, score, nearness, similarity }: Scored): Match {
    const { ids, texts, answers } = this.index;
    const id = textAt(ids, ad);
    const fields = textAt(texts, ad).slice(0, MAX_CHARACTERS).toWellFormed().split(FIELD_SEPARATOR);
    const match = {
      text: fields.filter(Boolean).join(" | ").trim(),
      score: toFourPlaces(score),
      category: this.category(answers[ad]),
      why: {
        topic: this.category(this.meetingPoint(ad)),
        nearness: toFourPlaces(nearness),
        terms: this.sharedTerms(ad),
        similarity: toFourPlaces(similarity),
      },
    };
    return id ? { row: ad + 1, id, ...match } : { row: ad + 1, ...match };
  }

  private category(node: number): Category | null {
    return node === ROOT ? null : this.taxonomy.category(node);
  }

  /** The common ancestor of the page's category and the ad's that together add most to the nearness. */
  private meetingPoint(ad: number): number {
    const { taxonomy } = this;
    const { offsets, columns, values } = this.index.topics;
    const { topics } = this.page;
    let best = ROOT;
    let most = 0;
    for (let at = offsets[ad]; at < offsets[ad + 1]; at++) {
      for (let i = 0; i < topics.size; i++) {
        const topic = topics.columns[i];
        const common = taxonomy.commonAncestor(topic, columns[at]);
        const added = values[at] * topics.sums[topic] * taxonomy.depth(common);
        if (added <= most) continue;
        best = common;
        most = added;
      }
    }
    return best;
  }

  private sharedTerms(ad: number): string[] {
    const { offsets, columns, values } = this.index.terms;
    const { sums } = this.page.terms;
    const shared: number[] = [];
    for (let at = offsets[ad]; at < offsets[ad + 1]; at++) if (sums[columns[at]] > 0) shared.push(at);
    const added = (at: number): number => values[at] * sums[columns[at]];
    return shared
      .sort((left, right) => added(right) - added(left))
      .slice(0, MAX_TERMS)
      .map((at) => textAt(this.index.vocabulary.spellings, columns[at]));
  }
}
