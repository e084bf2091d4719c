import { invalid, oneOf, requiredText, wholeNumber } from "../check-options.js";
import type { Engine } from "../engine/engine.js";
import { AdtopicError } from "../errors.js";
import { toSixPlaces } from "../rounding.js";
import { requireCategory } from "../taxonomy/require-category.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { type Branch, heavierFirst, nodesOf, truncate } from "../taxonomy/truncate.js";
import type { ConceptIndex, Scored } from "./concept-index.js";
import { interleave } from "./diversify.js";
import { type Evidence, EvidenceFinder, type Fallbacks } from "./evidence.js";
import { LiftRanker } from "./lift-ranker.js";
import { groupMentions } from "./mentions.js";
import { negativesOf, OWN_KEYWORDS } from "./negatives.js";
import { type MatchWeighting, PublishedMethod } from "./published.js";
import { representative, SenseFinder } from "./senses.js";
import {
  type ConceptOptions,
  type ConceptTree,
  type ConceptView,
  type Keyword,
  type NoSuggestionReason,
  type Sense,
  type Suggestion,
  type SuggestOptions,
  WEIGHTINGS,
  type Weighting,
} from "./suggestion.js";
import { wordKeys } from "./tokens.js";

const MAX_TOP = 1000;
/** Google Ads takes keywords of 80 characters; this leaves room for a whole ad in a keyword's place. */
const MAX_KEYWORD_LENGTH = 1000;

/** A sense whose keywords are yet to be ranked. */
interface UnrankedSense {
  readonly node: number;
  readonly tree: Branch;
  readonly rank: (k: number) => Scored[];
}

/** Matches a keyword to documents, splits those into senses, and ranks each sense's phrases. */
export class Suggester {
  private readonly finder: EvidenceFinder;
  private readonly senseFinder: SenseFinder;
  private readonly ranker: LiftRanker;
  private openPublished?: PublishedMethod;

  constructor(
    readonly index: ConceptIndex,
    private readonly engine: Engine,
    fallbacks: Fallbacks,
  ) {
    this.finder = new EvidenceFinder(index, fallbacks);
    this.senseFinder = new SenseFinder(index);
    this.ranker = new LiftRanker(index);
  }

  suggest(keyword: string, options: SuggestOptions = {}): Suggestion {
    if (requiredText("keyword", keyword).length > MAX_KEYWORD_LENGTH)
      throw new AdtopicError("LIMIT_EXCEEDED", `a keyword has over ${MAX_KEYWORD_LENGTH} characters`);
    if (options === null) throw invalid("options", "an object", options);
    const top = wholeNumber("top", options.top, 1, MAX_TOP) ?? 10;
    const weighting = oneOf("weighting", options.weighting, WEIGHTINGS) ?? "auto";
    const { taxonomy } = this.index;
    const under = this.nodeOf("under", options.under);
    const nothing = (reason: NoSuggestionReason): Suggestion => ({ keyword, senses: [], reason });

    if (keyword.trim() === "") return nothing("empty");
    const evidence = this.evidenceFor(keyword, weighting);
    if (!evidence) return nothing("no-known-words");
    const isFlat = options.flat === true;
    const found = this.findSenses(evidence, weighting, under, isFlat);
    if (found.length === 0) return nothing(under === ROOT ? "no-related-phrases" : "not-under-category");

    const lists = found.map(({ rank }) => rank(top));
    const senses = found.map(
      ({ node, tree }, i): Sense => ({
        concept: isFlat ? null : taxonomy.categoryOrNull(node),
        weight: toSixPlaces(tree.weight),
        keywords: lists[i].map((scored) => this.keywordOf(scored)),
        tree: this.describe(tree),
      }),
    );
    if (options.negatives) {
      // With `under`, the other senses are those of the whole tree that lie off its path.
      const outside = (under === ROOT ? [] : this.findSenses(evidence, weighting, ROOT, false))
        .filter(({ node }) => !taxonomy.areOnOnePath(node, under))
        .flatMap(({ rank }) => rank(top));
      found.forEach(({ rank }, i) => {
        const others = under === ROOT ? lists.toSpliced(i, 1).flat() : outside;
        senses[i].negatives = negativesOf(
          this.index,
          evidence.words,
          [...lists[i], ...rank(OWN_KEYWORDS)],
          others,
        );
      });
    }
    const filled = senses.filter(({ keywords }) => keywords.length > 0);
    return filled.length > 0
      ? { keyword, senses: filled, matchedBy: evidence.matchedBy }
      : nothing("no-related-phrases");
  }

  /** The nodes that a published weighting matches to a keyword, best first. */
  match(keyword: string, weighting: MatchWeighting): number[] {
    const evidence = this.evidenceFor(keyword, weighting);
    return evidence
      ? this.published
          .match(evidence, weighting, ROOT)
          .sort(heavierFirst)
          .map(({ node }) => node)
      : [];
  }

  concept(category?: string, options?: ConceptOptions): ConceptView {
    const { taxonomy, data, documentCount } = this.index;
    const top = wholeNumber("top", options?.top, 1) ?? 20;
    const node = this.nodeOf("category", category);
    const children = taxonomy
      .children(node)
      .map((child) => ({ ...taxonomy.category(child), documents: data.sizes[child] }));
    if (node === ROOT) return { concept: null, documents: documentCount, content: [], children };
    const { offsets, columns, values } = data.contents;
    const phrases = columns.subarray(offsets[node], Math.min(offsets[node + 1], offsets[node] + top));
    const content = Array.from(phrases, (phrase, i) =>
      this.keywordOf({ phrase, score: values[offsets[node] + i] }),
    );
    return { concept: taxonomy.category(node), documents: data.sizes[node], content, children };
  }

  close(): void {
    this.openPublished?.close();
  }

  private get published(): PublishedMethod {
    this.openPublished ??= new PublishedMethod(this.index, this.engine);
    return this.openPublished;
  }

  private nodeOf(option: string, category: string | undefined): number {
    return category === undefined
      ? ROOT
      : requireCategory(this.index.taxonomy, requiredText(option, category));
  }

  private evidenceFor(keyword: string, weighting: Weighting): Evidence | undefined {
    return this.finder.find(keyword, wordKeys(keyword, this.index.analyzer), weighting !== "auto");
  }

  private findSenses(all: Evidence, weighting: Weighting, under: number, isFlat: boolean): UnrankedSense[] {
    const { taxonomy } = this.index;
    const postings = this.finder.under(under, all.postings);
    const isOutside = all.node === undefined || !taxonomy.areOnOnePath(all.node, under);
    if (postings.length === 0 && isOutside) return [];
    // The deeper of the predicted category and `under`: nodes are numbered after their ancestors.
    const node = all.node === undefined ? undefined : Math.max(all.node, under);
    const evidence = { ...all, postings, node };

    if (weighting === "jaccard") {
      const tree = { node: under, weight: postings.length, children: [] };
      return [{ node: under, tree, rank: (k) => this.published.jaccard(evidence, k) }];
    }
    if (weighting === "auto") return this.induceSenses(evidence, under, isFlat);
    const matches = new Map(this.published.match(evidence, weighting, under).map((it) => [it.node, it]));
    const root = truncate(taxonomy, matches.values());
    return (isFlat ? [root] : root.children).map((tree) => {
      const concepts = nodesOf(tree).flatMap((node) => matches.get(node) ?? []);
      return {
        node: under === ROOT ? tree.node : under,
        tree,
        rank: (k) => this.published.rank(concepts, evidence.phrase, k),
      };
    });
  }

  private induceSenses(evidence: Evidence, under: number, isFlat: boolean): UnrankedSense[] {
    const { index } = this;
    const groups = groupMentions(index, evidence, under);
    const senses = under === ROOT ? this.senseFinder.find(groups, evidence) : [groups];
    const unranked = senses.map((sense): UnrankedSense => {
      const root = truncate(index.taxonomy, sense);
      return {
        node: under === ROOT ? representative(index, root) : under,
        tree: root.children.length === 1 ? root.children[0] : root,
        rank: (k) => this.ranker.rank(sense, evidence, under, k),
      };
    });
    if (!isFlat) return unranked;
    const rank = (k: number): Scored[] =>
      interleave(
        index,
        unranked.map(({ tree, rank }) => ({ weight: tree.weight, list: rank(k) })),
        k,
      );
    return [{ node: ROOT, tree: truncate(index.taxonomy, senses.flat()), rank }];
  }

  private keywordOf({ phrase, score }: Scored): Keyword {
    return { text: this.index.spelling(phrase), score: toSixPlaces(score) };
  }

  private describe({ node, weight, children }: Branch): ConceptTree {
    return {
      concept: this.index.taxonomy.categoryOrNull(node),
      weight: toSixPlaces(weight),
      children: children.map((child) => this.describe(child)),
    };
  }
}
