import { withRoom } from "../arrays.js";
import { Accumulator } from "../sparse/accumulator.js";
import type { Branch } from "../taxonomy/truncate.js";
import { type ConceptIndex, NO_PHRASE } from "./concept-index.js";
import type { Evidence } from "./evidence.js";
import { documentOf, isProminent } from "./postings.js";
import type { Use } from "./uses.js";

/** How much of a use is read to compare it with the others. */
const MAX_DOCUMENTS = 10;
const MAX_CONTENT = 32;
/** Uses this alike are one sense. */
const MIN_LIKENESS = 0.045;
/** What it adds to the likeness of two uses that they are siblings in the tree. */
const KINSHIP = 0.06;
const STRAY_WEIGHT = 3;
const MIN_WEIGHT = 2.5;
/** Of the first sense's weight. A rare sense is believed if the keyword is in a title or a list there. */
const MIN_SHARE = 0.1;
const MIN_SHARE_IF_PROMINENT = 0.015;
const MAX_SENSES = 6;

/** Groups a keyword's uses into senses, by the words around it and the contents of their categories. */
export class SenseFinder {
  private readonly profile: Accumulator;
  /** For each phrase, its latest entry plus 1. An entry has a use, a value, and the phrase's entry before it. */
  private readonly latest: Uint32Array;
  private entries: Float64Array = new Float64Array(4096);

  constructor(private readonly index: ConceptIndex) {
    this.profile = new Accumulator(index.phraseCount);
    this.latest = new Uint32Array(index.phraseCount);
  }

  /** The senses that matter, strongest first like `uses`. */
  group(uses: readonly Use[], keyword: Evidence): Use[][] {
    const count = uses.length;
    if (count < 2) return uses.map((use) => [use]);
    // Where all mentions are few, none is a stray.
    const stray = Math.min(STRAY_WEIGHT, Math.max(0, uses[0].weight - 2));
    const likeness = this.cosines(uses, keyword);
    for (let i = 0; i < count; i++) {
      for (let j = 0; j < i; j++) {
        likeness[i * count + j] += KINSHIP * this.kinship(uses[i].node, uses[j].node);
        // Stray mentions may join a sense, but should not make one among themselves.
        likeness[i * count + j] *= uses[j].weight / (uses[j].weight + stray);
        likeness[j * count + i] = likeness[i * count + j];
      }
    }
    const senses = cluster(uses, likeness).sort((left, right) => weightOf(right) - weightOf(left));
    const best = weightOf(senses[0]);
    // Beside a well-attested sense, one mention is an accident.
    const least = Math.min(MIN_WEIGHT, 0.4 * best);
    const matters = (sense: readonly Use[]): boolean => {
      const share = sense.some(({ postings }) => postings.some(isProminent))
        ? MIN_SHARE_IF_PROMINENT
        : MIN_SHARE;
      return weightOf(sense) >= Math.max(least, share * best);
    };
    return senses.filter(matters).slice(0, MAX_SENSES);
  }

  /** From 0 for nodes of different top-level branches to 1 for siblings, or a parent and its child. */
  private kinship(first: number, second: number): number {
    const { taxonomy, data, documentCount } = this.index;
    const common = taxonomy.commonAncestor(first, second);
    if (common < 0) return 0;
    // To share a branch that holds half of all documents says little.
    return Math.min(1, Math.log(documentCount / data.sizes[common]) / Math.log(20));
  }

  /** The cosines of the uses' profiles, below the diagonal of a square matrix. */
  private cosines(uses: readonly Use[], keyword: Evidence): Float64Array {
    const { profile, latest } = this;
    const { variantKeys } = this.index.data.phrases;
    // All uses share the keyword, whatever it means in them.
    const own = [keyword.phrase, ...keyword.words.map((word) => this.index.find(word))];
    const ignored = own.filter((phrase) => phrase !== NO_PHRASE).map((phrase) => variantKeys[phrase]);
    const cosines = new Float64Array(uses.length ** 2);
    let size = 0;
    uses.forEach((use, row) => {
      this.describe(use);
      for (let i = 0; i < profile.size; i++)
        if (ignored.includes(variantKeys[profile.columns[i]])) profile.sums[profile.columns[i]] = 0;
      const scale = 1 / (profile.norm() || 1);
      this.entries = withRoom(this.entries, size + 4 * profile.size);
      const { entries } = this;
      for (let i = 0; i < profile.size; i++, size += 4) {
        const phrase = profile.columns[i];
        const value = scale * profile.sums[phrase];
        for (let at = latest[phrase] - 1; at >= 0; at = entries[at + 2] - 1)
          cosines[row * uses.length + entries[at]] += value * entries[at + 1];
        entries[size] = row;
        entries[size + 1] = value;
        entries[size + 2] = latest[phrase];
        entries[size + 3] = phrase;
        latest[phrase] = size + 1;
      }
      profile.clear();
    });
    for (let at = 3; at < size; at += 4) latest[this.entries[at]] = 0;
    return cosines;
  }

  /** Fills `profile` with the phrases around the keyword, and with those of the category. */
  private describe({ node, postings }: Use): void {
    const { profile } = this;
    const { documentPhrases, data } = this.index;
    const step = Math.max(1, postings.length / MAX_DOCUMENTS);
    for (let at = step / 2; at < postings.length; at += step) {
      const count = documentPhrases.read(documentOf(postings[Math.floor(at)]));
      for (let i = 0; i < count; i++) {
        const phrase = documentPhrases.ids[i];
        // What no other document holds can be shared with none.
        if (data.phrases.counts[phrase] > 1 && data.phrases.qualities[phrase] > 0)
          profile.add(phrase, this.rarity(phrase));
      }
    }
    const { offsets, columns, values } = data.contents;
    const end = Math.min(offsets[node + 1], offsets[node] + MAX_CONTENT);
    const weightAt = (at: number): number => Math.sqrt(values[at]) * this.rarity(columns[at]);
    let square = 0;
    for (let at = offsets[node]; at < end; at++) square += weightAt(at) ** 2;
    const scale = (profile.norm() || 1) / Math.sqrt(square);
    for (let at = offsets[node]; at < end; at++) profile.add(columns[at], scale * weightAt(at));
  }

  /** About the phrase's idf, in bits. */
  private rarity(phrase: number): number {
    return Math.clz32(this.index.data.phrases.counts[phrase]) - Math.clz32(this.index.documentCount) + 1;
  }
}

/** The concept that names a sense: the deepest with most of its weight, or with a third where the one above is vast. */
export function representative({ data, documentCount }: ConceptIndex, root: Branch): number {
  let [branch] = root.children;
  const total = branch.weight;
  const least = (): number => (5 * data.sizes[branch.node] > documentCount ? total / 3 : 0.6 * total);
  while (branch.children[0]?.weight >= least()) [branch] = branch.children;
  return branch.node;
}

export function weightOf(uses: readonly Use[]): number {
  return uses.reduce((sum, { weight }) => sum + weight, 0);
}

/** Joins the two most alike groups until none are alike, by the weighted mean likeness of their uses. */
function cluster(uses: readonly Use[], likeness: Float64Array): Use[][] {
  const count = uses.length;
  const groups = uses.map((use) => [use]);
  const alive = uses.map((_, i) => i);
  for (;;) {
    let most = MIN_LIKENESS;
    let kept = -1;
    let joined = -1;
    for (let i = 1; i < alive.length; i++) {
      for (let j = 0; j < i; j++) {
        if (likeness[alive[i] * count + alive[j]] <= most) continue;
        kept = alive[j];
        joined = alive[i];
        most = likeness[joined * count + kept];
      }
    }
    if (kept < 0) return alive.map((group) => groups[group]);
    const share = weightOf(groups[kept]) / (weightOf(groups[kept]) + weightOf(groups[joined]));
    for (const other of alive) {
      const mean = share * likeness[kept * count + other] + (1 - share) * likeness[joined * count + other];
      likeness[kept * count + other] = likeness[other * count + kept] = mean;
    }
    groups[kept].push(...groups[joined]);
    alive.splice(alive.indexOf(joined), 1);
  }
}
