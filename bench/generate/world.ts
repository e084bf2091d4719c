import type { Random } from "../../dist/random.js";
import { uniform, zipf } from "./language.js";

const TOP_LEVELS = 15;
const MAX_LEVELS = 12;
const OWN_WORDS = 24;
/** The commonest words belong to no topic. */
const GENERAL_WORDS = 300;

/** A directory like the ODP: a lopsided tree whose topics share words with their ancestors and with strangers. */
export class World {
  readonly paths: string[] = [];
  private readonly parents: number[] = [];
  private readonly depths: number[] = [];
  private readonly topicWords: Uint32Array;
  /** Running totals of the categories' popularity. */
  private readonly popularity: Float64Array;

  constructor(
    categories: number,
    private readonly words: readonly string[],
    random: Random,
  ) {
    this.topicWords = new Uint32Array(categories * OWN_WORDS);
    this.popularity = new Float64Array(categories);
    const taken = new Set<string>();
    for (let node = 0; node < categories; node++) {
      const parent = node < TOP_LEVELS ? -1 : this.chooseParent(node, random);
      const depth = parent < 0 ? 1 : this.depths[parent] + 1;
      // Broad topics have common words, and narrow ones rare words.
      const flatness = Math.min(words.length / 20, 100 * 2.5 ** depth);
      const topicWord = (): number => GENERAL_WORDS + zipf(random, words.length - GENERAL_WORDS, flatness);
      const pathOf = (word: number): string => (parent < 0 ? "" : `${this.paths[parent]} > `) + words[word];
      let name = topicWord();
      while (taken.has(pathOf(name))) name = topicWord();
      this.topicWords.set([name, ...Array.from({ length: OWN_WORDS - 1 }, topicWord)], node * OWN_WORDS);
      taken.add(pathOf(name));
      this.paths.push(pathOf(name));
      this.parents.push(parent);
      this.depths.push(depth);
      this.popularity[node] = (this.popularity[node - 1] ?? 0) + Math.min(200, (1 - uniform(random)) ** -0.7);
    }
  }

  /** A category, the popular ones more often. */
  category(random: Random): number {
    const { popularity } = this;
    const target = uniform(random) * popularity[popularity.length - 1];
    let [low, high] = [0, popularity.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (popularity[middle] > target) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Words of which the share `topical` come from a category and its ancestors, and the rest from anywhere. */
  text(category: number, length: number, topical: number, random: Random): string {
    const words: string[] = [];
    while (words.length < length) {
      let node = category;
      while (this.parents[node] >= 0 && random.below(10) < 7) node = this.parents[node];
      const isTopical = uniform(random) < topical;
      words.push(
        this.words[
          isTopical
            ? this.topicWords[node * OWN_WORDS + zipf(random, OWN_WORDS)]
            : zipf(random, this.words.length)
        ],
      );
    }
    return words.join(" ");
  }

  /** Any earlier node, or its parent: those that have children attract more. */
  private chooseParent(node: number, random: Random): number {
    const other = random.below(node);
    const climbs = this.depths[other] > 1 && (random.below(2) === 0 || this.depths[other] === MAX_LEVELS);
    return climbs ? this.parents[other] : other;
  }
}
