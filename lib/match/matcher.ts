import type { Classifier } from "../classify/classifier.js";
import { Blocker } from "../screen/blocking.js";
import type { SparseMatrix } from "../sparse/csr.js";
import { topK } from "../sparse/top-k.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { isBlank } from "../text/text-batch.js";
import type { AdIndex } from "./ad-index.js";
import type { MatchResult, MatchSettings } from "./match.js";
import { PageProfile } from "./page-profile.js";
import { Reporter, type Scored } from "./reporter.js";
import { Shortlister } from "./shortlist.js";

/** Up to this many ads, scoring them all is as quick as a shortlist. */
const MAX_ADS_SCORED = 1500;
/** An ad is blocked when barred categories hold this much of its probability… */
const MAX_RISK = 0.05;
/** …or when even its top level is less sure than this, as it could then be about anything. */
const MIN_CONFIDENCE = 0.3;

/** Ranks an inventory's ads for a page. Each thread needs its own. */
export class Matcher {
  private readonly page: PageProfile;
  private readonly shortlister: Shortlister;
  private readonly blocker: Blocker;
  private readonly reporter: Reporter;

  constructor(
    private readonly index: AdIndex,
    classifier: Classifier,
  ) {
    this.page = new PageProfile(classifier, index.vocabulary);
    this.shortlister = new Shortlister(index, this.page);
    this.blocker = new Blocker(classifier.taxonomy);
    this.reporter = new Reporter(index, this.page, classifier.taxonomy);
  }

  match(text: string, settings: MatchSettings): MatchResult {
    const { page, reporter } = this;
    const { block, cattax } = settings;
    const barred = block.length > 0 ? this.blocker.barredNodes(block, cattax) : undefined;
    page.read(text);
    const categories = reporter.pageCategories();
    const matches = this.rank(settings, barred).map((scored) => reporter.match(scored));
    if (matches.length > 0) return { categories, matches };
    if (page.topics.size > 0) return { categories, matches, reason: "no-related-ads" };

    return { categories, matches, reason: isBlank(text) ? "empty" : "no-known-words" };
  }

  private rank(settings: MatchSettings, barred: Uint8Array | undefined): Scored[] {
    const { index, page } = this;
    const { top, termWeight, minScore } = settings;
    const isAllowed = (ad: number): boolean => !barred || this.isClear(ad, barred);
    const ads = this.candidates(settings, barred, isAllowed);
    const score = (ad: number): Scored => {
      const nearness = dotRow(index.topics, ad, page.nearness);
      const similarity = dotRow(index.terms, ad, page.terms.sums);
      return { ad, nearness, similarity, score: (1 - termWeight) * nearness + termWeight * similarity };
    };
    const scores = new Float64Array(ads.length);
    for (let i = 0; i < ads.length; i++) {
      const value = isAllowed(ads[i]) ? score(ads[i]).score : 0;
      if (value >= minScore) scores[i] = value;
    }
    return topK(countTo(ads.length), ads.length, scores, top).map((i) => score(ads[i]));
  }

  /** In the inventory's order, which settles ties. */
  private candidates(
    settings: MatchSettings,
    barred: Uint8Array | undefined,
    isAllowed: (ad: number) => boolean,
  ): Uint32Array {
    const { shortlister } = this;
    const count = this.index.answers.length;
    if (settings.exact || count <= MAX_ADS_SCORED) return countTo(count);
    const ads = shortlister
      .byTopic(settings.top, barred, isAllowed)
      .concat(shortlister.byTerms(settings, barred));
    return new Uint32Array(ads).sort().filter((ad, i, sorted) => ad !== sorted[i - 1]);
  }

  private isClear(ad: number, barred: Uint8Array): boolean {
    const { answers, confidences, topics } = this.index;
    if (answers[ad] === ROOT || barred[answers[ad]] === 1) return false;
    return confidences[ad] >= MIN_CONFIDENCE && dotRow(topics, ad, barred) < MAX_RISK;
  }
}

function dotRow({ offsets, columns, values }: SparseMatrix, row: number, dense: ArrayLike<number>): number {
  let sum = 0;
  for (let at = offsets[row], end = offsets[row + 1]; at < end; at++) sum += values[at] * dense[columns[at]];
  return sum;
}

function countTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}
