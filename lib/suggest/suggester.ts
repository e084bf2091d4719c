import { invalid, oneOf, requiredText, wholeNumber } from "../check-options.js";
import type { Engine } from "../engine/engine.js";
import { AdtopicError } from "../errors.js";
import { toSixPlaces } from "../rounding.js";
import { requireCategory } from "../taxonomy/require-category.js";
import { ROOT } from "../taxonomy/taxonomy.js";
import { type Branch, isInLine, nodesOf, truncate } from "../taxonomy/truncate.js";
import type { ConceptIndex, Scored } from "./concept-index.js";
import { type Evidence, EvidenceFinder, type Hints } from "./evidence.js";
import { negativesOf, OWN_KEYWORDS } from "./negatives.js";
import { wordKeys } from "./phrase-pieces.js";
import { type MatchWeighting, PublishedMethod } from "./published.js";
import { representative, SenseFinder } from "./senses.js";
import { SpecificRanker } from "./specific.js";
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
import { findUses, weightsOf } from "./uses.js";
import { interleave } from "./variety.js";

const MAX_TOP = 1000;
/** Google Ads takes keywords of 80 characters; this leaves room for a whole ad in a keyword's place. */
const LONGEST_KEYWORD = 1000;

/** A sense whose keywords are yet to be ranked. */
interface Draft {
  readonly node: number;
  readonly tree: Branch;
  readonly rank: (most: number) => Scored[];
}

/** Keywords to senses, and senses to keywords. */
export class Suggester {
  private readonly finder: EvidenceFinder;
  private readonly senseFinder: SenseFinder;
  private readonly ranker: SpecificRanker;
  private openPublished?: PublishedMethod;

  constructor(
    readonly index: ConceptIndex,
    private readonly engine: Engine,
    hints: Hints,
  ) {
    this.finder = new EvidenceFinder(index, hints);
    this.senseFinder = new SenseFinder(index);
    this.ranker = new SpecificRanker(index);
  }

  suggest(keyword: string, options: SuggestOptions = {}): Suggestion {
    if (requiredText("keyword", keyword).length > LONGEST_KEYWORD)
      throw new AdtopicError("LIMIT_EXCEEDED", `a keyword has over ${LONGEST_KEYWORD} characters`);
    if (options === null) throw invalid("options", "an object", options);
    const top = wholeNumber("top", options.top, 1, MAX_TOP) ?? 10;
    const weighting = oneOf("weighting", options.weighting, WEIGHTINGS) ?? "auto";
    const under =
      options.under === undefined
        ? ROOT
        : requireCategory(this.index.taxonomy, requiredText("under", options.under));
    const nothing = (reason: NoSuggestionReason): Suggestion => ({ keyword, senses: [], reason });

    if (keyword.trim() === "") return nothing("empty");
    const evidence = this.evidenceFor(keyword, weighting);
    if (!evidence) return nothing("no-known-words");
    const drafts = this.draft(evidence, weighting, under, options.flat === true);
    if (drafts.length === 0) return nothing(under === ROOT ? "no-related-phrases" : "not-under-category");

    const senses = drafts.map((draft) => this.finish(draft, top, options.flat === true));
    if (options.negatives) {
      const rivals =
        under === ROOT
          ? drafts
          : this.draft(evidence, weighting, ROOT, false).filter(
              ({ node }) => !isInLine(this.index.taxonomy, node, under),
            );
      const lists = rivals.map((rival) => rival.rank(top));
      drafts.forEach((draft, i) => {
        const others = lists.filter((_, rival) => rivals[rival] !== draft).flat();
        const own = [...draft.rank(top), ...draft.rank(OWN_KEYWORDS)];
        senses[i].negatives = negativesOf(this.index, evidence.words, own, others);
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
    const matches = evidence ? [...this.published.match(evidence, weighting, ROOT)] : [];
    return matches.sort((left, right) => right[1] - left[1] || left[0] - right[0]).map(([node]) => node);
  }

  concept(category?: string, options?: ConceptOptions): ConceptView {
    const { taxonomy, data, documentCount } = this.index;
    const top = wholeNumber("top", options?.top, 1) ?? 20;
    const node =
      category === undefined ? ROOT : requireCategory(taxonomy, requiredText("category", category));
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

  private evidenceFor(keyword: string, weighting: Weighting): Evidence | undefined {
    return this.finder.find(keyword, wordKeys(keyword, this.index.analyzer), weighting !== "auto");
  }

  private draft(all: Evidence, weighting: Weighting, under: number, isFlat: boolean): Draft[] {
    const { taxonomy } = this.index;
    const postings = this.finder.under(under, all.postings);
    const isOutside = all.node === undefined || !isInLine(this.index.taxonomy, all.node, under);
    if (postings.length === 0 && isOutside) return [];
    // Of a guessed category and one asked for below it, the narrower holds. It has the larger number.
    const evidence = {
      ...all,
      postings,
      node: all.node === undefined ? undefined : Math.max(all.node, under),
    };

    if (weighting === "jaccard") {
      const tree = { node: under, weight: postings.length, children: [] };
      return [{ node: under, tree, rank: (most) => this.published.jaccard(evidence, most) }];
    }
    if (weighting === "auto") return this.draftSpecific(evidence, under, isFlat);
    const weights = this.published.match(evidence, weighting, under);
    const root = truncate(taxonomy, weights);
    return (isFlat ? [root] : root.children).map((tree) => {
      const concepts = nodesOf(tree)
        .map((node) => [node, weights.get(node) ?? 0] as const)
        .filter(([, weight]) => weight > 0);
      return {
        node: under === ROOT ? tree.node : under,
        tree,
        rank: (most) => this.published.rank(concepts, evidence.phrase, most),
      };
    });
  }

  private draftSpecific(evidence: Evidence, under: number, isFlat: boolean): Draft[] {
    const { index } = this;
    const uses = findUses(index, evidence, under);
    const senses = under === ROOT ? this.senseFinder.group(uses, evidence) : [uses];
    const drafts = senses.map((sense): Draft => {
      const root = truncate(index.taxonomy, weightsOf(sense));
      return {
        node: under === ROOT ? representative(index, root) : under,
        tree: root.children.length === 1 ? root.children[0] : root,
        rank: (most) => this.ranker.rank(sense, evidence, under, most),
      };
    });
    if (!isFlat) return drafts;
    const rank = (most: number): Scored[] =>
      interleave(
        index,
        drafts.map(({ tree, rank }) => ({ weight: tree.weight, list: rank(most) })),
        most,
      );
    return [{ node: ROOT, tree: truncate(index.taxonomy, weightsOf(senses.flat())), rank }];
  }

  private finish({ node, tree, rank }: Draft, top: number, isFlat: boolean): Sense {
    return {
      concept: isFlat || node === ROOT ? null : this.index.taxonomy.category(node),
      weight: toSixPlaces(tree.weight),
      keywords: rank(top).map((scored) => this.keywordOf(scored)),
      tree: this.describe(tree),
    };
  }

  private keywordOf({ phrase, score }: Scored): Keyword {
    return { text: this.index.spelling(phrase), score: toSixPlaces(score) };
  }

  private describe({ node, weight, children }: Branch): ConceptTree {
    return {
      concept: node === ROOT ? null : this.index.taxonomy.category(node),
      weight: toSixPlaces(weight),
      children: children.map((child) => this.describe(child)),
    };
  }
}
