import type { Classifier } from "../classify/classifier.js";
import { toFourPlaces } from "../rounding.js";
import type { Rules } from "../screen/rules.js";
import type { Screener } from "../screen/screener.js";
import { ALLOW, verdictOf } from "../screen/verdicts.js";
import type { SparseMatrix } from "../sparse/csr.js";
import { dotVector } from "../sparse/int8-vectors.js";
import { TopK, topK } from "../sparse/top-k.js";
import { ROOT, type Taxonomy } from "../taxonomy/taxonomy.js";
import { FIELD_SEPARATOR, isBlank, textAt } from "../text/text-batch.js";
import type { AdIndex } from "./ad-index.js";
import type { Match, MatchResult, MatchSettings } from "./match.js";
import { PageProfile } from "./page-profile.js";
import { Shortlister } from "./shortlist.js";

/** Up to this many ads, scoring them all is as quick as a shortlist. */
const FULL_SCAN_THRESHOLD = 1500;

// bench/match/fit-embeddings.ts sweeps these three.
/** The share of nearness that goes to the cosine of the embeddings, where there are any. */
const EMBEDDING_WEIGHT = 0.4;
/** Unrelated texts have cosines up to about this, so it counts as 0. */
const UNRELATED_COSINE = 0.2;
/** Only the best ads by categories and words, `top` and this many more, get the dense product. It trades time for recall. */
const RERANKED_ADS = 32;

// How much a result shows.
const MAX_CATEGORIES = 5;
const MIN_CATEGORY_SHARE = 0.05;
const MAX_TERMS = 5;
const MAX_CHARACTERS = 200;

/** Ranks an inventory's ads for a page. Each thread needs its own. */
export class Matcher {
  private readonly taxonomy: Taxonomy;
  private readonly page: PageProfile;
  private readonly shortlister: Shortlister;

  constructor(
    private readonly index: AdIndex,
    classifier: Classifier,
    private readonly screener: Screener,
  ) {
    this.taxonomy = classifier.taxonomy;
    this.page = new PageProfile(classifier, index.vocabulary);
    this.shortlister = new Shortlister(index, this.page);
  }

  match(text: string, settings: MatchSettings): MatchResult {
    const { block, cattax } = settings;
    const rules = block.length > 0 ? this.screener.rulesOf({ block, cattax }) : undefined;
    this.page.read(text);
    const { columns, size, sums } = this.page.topics;
    const categories = topK(columns, size, sums, MAX_CATEGORIES)
      .filter((node, rank) => rank === 0 || sums[node] >= MIN_CATEGORY_SHARE)
      .map((node) => ({ ...this.taxonomy.category(node), share: toFourPlaces(sums[node]) }));
    const { ids, scores } = this.rank(settings, rules);
    const matches = ids.map((ad, rank) => this.describe(ad, scores[rank]));
    if (matches.length > 0) return { categories, matches };
    if (size > 0) return { categories, matches, reason: "no-related-ads" };
    return { categories, matches, reason: isBlank(text) ? "empty" : "no-known-words" };
  }

  private rank(settings: MatchSettings, rules: Rules | undefined): TopK {
    const { index, page, shortlister } = this;
    const { top, termWeight, minScore, exact } = settings;
    const isAllowed = (ad: number): boolean => !rules || verdictOf(index.evidence, ad, rules) === ALLOW;
    const count = index.predictions.length;
    const shortlist =
      exact || count <= FULL_SCAN_THRESHOLD
        ? undefined
        : [
            ...new Set(
              shortlister
                .byTopic(top, rules?.classes, isAllowed)
                .concat(shortlister.byTerms(settings, rules?.classes)),
            ),
          ];
    const best = new TopK(top);
    const scoreOf = (ad: number, nearness: number): number =>
      (1 - termWeight) * nearness + termWeight * dotRow(index.terms, ad, page.terms.sums);
    const offer = (ad: number): void => {
      const score = scoreOf(ad, this.nearness(ad));
      if (score > 0 && score >= minScore) best.push(ad, score);
    };
    const reranked = page.embedding && !exact ? new TopK(top + RERANKED_ADS) : undefined;
    for (let i = 0, end = shortlist?.length ?? count; i < end; i++) {
      const ad = shortlist ? shortlist[i] : i;
      if (!isAllowed(ad)) continue;
      if (reranked) reranked.push(ad, scoreOf(ad, this.treeNearness(ad)));
      else offer(ad);
    }
    reranked?.ids.forEach(offer);
    return best.sort();
  }

  private nearness(ad: number): number {
    const { embeddings } = this.index;
    const { embedding } = this.page;
    if (!embeddings || !embedding) return this.treeNearness(ad);
    // Rounding to int8 can take a cosine just past 1.
    const cosine = Math.min(1, dotVector(embedding, embeddings, ad));
    const rescaled = Math.max(0, (cosine - UNRELATED_COSINE) / (1 - UNRELATED_COSINE));
    return (1 - EMBEDDING_WEIGHT) * this.treeNearness(ad) + EMBEDDING_WEIGHT * rescaled;
  }

  private treeNearness(ad: number): number {
    return dotRow(this.index.topics, ad, this.page.nearness);
  }

  private describe(ad: number, score: number): Match {
    const { index, page, taxonomy } = this;
    const id = textAt(index.ids, ad);
    const fields = textAt(index.texts, ad).slice(0, MAX_CHARACTERS).toWellFormed().split(FIELD_SEPARATOR);
    const match = {
      text: fields.filter(Boolean).join(" | ").replaceAll("\n", " ").trim(),
      score: toFourPlaces(score),
      category: taxonomy.categoryOrNull(index.predictions[ad]),
      why: {
        topic: taxonomy.categoryOrNull(this.sharedTopic(ad)),
        nearness: toFourPlaces(this.nearness(ad)),
        terms: this.sharedTerms(ad),
        similarity: toFourPlaces(dotRow(index.terms, ad, page.terms.sums)),
      },
    };
    return id ? { row: ad + 1, id, ...match } : { row: ad + 1, ...match };
  }

  /** The common ancestor of a category of the page and one of the ad that maximises P(one) · P(other) · its depth. */
  private sharedTopic(ad: number): number {
    const { taxonomy } = this;
    const { offsets, columns, values } = this.index.topics;
    const { topics } = this.page;
    let best = ROOT;
    let max = 0;
    for (let at = offsets[ad]; at < offsets[ad + 1]; at++) {
      for (let i = 0; i < topics.size; i++) {
        const common = taxonomy.commonAncestor(topics.columns[i], columns[at]);
        const weight = values[at] * topics.sums[topics.columns[i]] * taxonomy.depth(common);
        if (weight <= max) continue;
        best = common;
        max = weight;
      }
    }
    return best;
  }

  /** The terms that add most to the cosine. */
  private sharedTerms(ad: number): string[] {
    const { offsets, columns, values } = this.index.terms;
    const { sums } = this.page.terms;
    const best = new TopK(MAX_TERMS);
    for (let at = offsets[ad]; at < offsets[ad + 1]; at++)
      if (sums[columns[at]] > 0) best.push(at, values[at] * sums[columns[at]]);
    return best.sort().ids.map((at) => textAt(this.index.vocabulary.spellings, columns[at]));
  }
}

function dotRow({ offsets, columns, values }: SparseMatrix, row: number, dense: ArrayLike<number>): number {
  let sum = 0;
  for (let at = offsets[row], end = offsets[row + 1]; at < end; at++) sum += values[at] * dense[columns[at]];
  return sum;
}
