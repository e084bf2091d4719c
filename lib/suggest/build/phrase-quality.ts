import { CONNECTIVES, hasEnglishGrammar } from "../../text/function-words.js";
import type { Run, Runs } from "./n-grams.js";
import type { Usage } from "./usage.js";
import type { WordStream } from "./word-stream.js";

/** A run that is part of one longer run this often is a fragment of it, as "nile" is of "west nile". */
const MAX_BOUND = 0.8;
/** Fewer documents tell too little about how a run is spread. */
const MIN_FOR_SPREAD = 12;
const MIN_TOPICALITY = 0.25;
const VERB_SHARE = 0.12;
const HAS_LETTER = /\p{L}/u;
/** One letter, or a number with at most a unit after it. */
const SCRAP = /^[a-z]$|^\d[\d.,]*[a-z]{0,3}$/;

/** Judges by its statistics how good a keyword a run of words makes, from 0 to 1. */
export class AppealJudge {
  private readonly wordCounts: Uint32Array;
  /** How often a word ends a phrase, as nouns do and adjectives do not. */
  private readonly endShares: Float32Array;
  private readonly isVerb: Uint8Array;
  private readonly isModifier: Uint8Array;
  private readonly topicalities: Float32Array;
  /** The chance that any two documents have the same category. */
  private readonly chance: number;
  private wordTotal = 0;
  /** How far the corpus is made of lists of keywords. */
  private readonly listiness: number;

  constructor(
    private readonly stream: WordStream,
    runs: Runs,
    private readonly usage: Usage,
    nodes: Uint32Array,
    private readonly maxPhrase: number,
  ) {
    let pairs = 0;
    for (let document = 1, inNode = 0; document < nodes.length; document++) {
      inNode = nodes[document] === nodes[document - 1] ? inNode + 1 : 0;
      pairs += 2 * inNode;
    }
    this.chance = pairs / Math.max(1, nodes.length * (nodes.length - 1));
    this.wordCounts = new Uint32Array(stream.keys.length);
    this.endShares = new Float32Array(stream.keys.length);
    this.isVerb = new Uint8Array(stream.keys.length);
    this.topicalities = new Float32Array(stream.keys.length);
    this.isModifier = Uint8Array.from(
      stream.keys,
      (key) => +(hasEnglishGrammar(stream.analyzer) && basesOf(key).some(stream.hasKey)),
    );
    let inItems = 0;
    runs.walk((run) => {
      const word = this.wordAt(run, 0);
      if (usage.isGap[word]) return false;
      usage.measure(run);
      this.wordTotal += usage.count;
      inItems += usage.inItems;
      this.wordCounts[word] = usage.count;
      this.endShares[word] = (usage.ending + 0.5) / (usage.count + 1);
      this.isVerb[word] = +(usage.beforeDeterminer > VERB_SHARE * usage.count + 1);
      this.topicalities[word] = this.topicality();
      return false;
    });
    this.listiness = listinessOf(inItems, this.wordTotal);
  }

  private wordAt({ starts, from }: Run, place: number): number {
    return this.stream.wordOfForm[this.stream.forms[starts[from] + place]];
  }

  /** Whether a run that ends in a function word may be the start of a keyword. */
  mayGoOn(run: Run): boolean {
    return run.length > 1 && CONNECTIVES.has(this.stream.keys[this.wordAt(run, run.length - 1)]);
  }

  endsInGap(run: Run): boolean {
    return this.usage.isGap[this.wordAt(run, run.length - 1)] === 1;
  }

  /** For the run that `usage` measured last. */
  appeal(run: Run): number {
    const { usage } = this;
    if (usage.isGap[this.wordAt(run, 0)] || this.endsInGap(run)) return 0;
    const alone = usage.listed + usage.headings + usage.searches;
    if (usage.bound >= MAX_BOUND * usage.count && alone === 0 && this.maxPhrase > 1) return 0;
    const form = run.length === 1 ? this.wordAppeal(this.wordAt(run, 0)) : this.phraseAppeal(run);
    const topicality = form > 0 ? this.topicality() : 0;
    if (topicality < MIN_TOPICALITY) return 0;
    const demand = 1 - 0.5 / (1 + Math.log1p(usage.searches));
    const freshness = 1 - (alone > 0 ? 0 : usage.pasted / (usage.count - 0.9));
    return form * topicality * demand * freshness;
  }

  private wordAppeal(word: number): number {
    const { closed, count, inItems, listed, searches } = this.usage;
    if (SCRAP.test(this.stream.keys[word])) return 0;
    const standsAlone = ((closed + 0.1) / (count + 1)) ** 0.4;
    // Where keywords are listed, a word that is never an item of its own is only a part of them.
    const inLists = Math.max(this.listiness, listinessOf(inItems, count));
    const isPart = inLists * Math.max(0, 1 - (3 * (listed + searches)) / count);
    return (
      (0.2 + 0.6 * standsAlone) *
      (1 - 0.95 * isPart) *
      (this.isVerb[word] || this.isModifier[word] ? 0.25 : 1)
    );
  }

  private phraseAppeal(run: Run): number {
    const { documents, count, listed, headings, asides, closed, ending, searches } = this.usage;
    if (documents < 2 && listed + headings + asides + searches === 0) return 0;
    const { keys } = this.stream;
    let connectives = 0;
    let topicality = 0;
    let hasLetter = false;
    let hasAnd = false;
    for (let place = 0; place < run.length; place++) {
      const word = this.wordAt(run, place);
      if (this.usage.isGap[word]) {
        if (!CONNECTIVES.has(keys[word])) return 0;
        connectives += keys[word] === "of" ? 0.3 : 1;
        hasAnd ||= keys[word] === "and";
      } else {
        topicality = Math.max(topicality, this.topicalities[word]);
        hasLetter ||= HAS_LETTER.test(keys[word]);
      }
    }
    if (!hasLetter) return 0;
    const first = this.wordAt(run, 0);
    const last = this.wordAt(run, run.length - 1);
    if (listed + searches > 0) return (listed + searches > 1 ? 1 : 0.8) * (hasAnd ? 0.6 : 1);

    // Nobody set it apart, so it must behave like a noun phrase whose words belong together.
    const expected = (this.wordCounts[first] * this.wordCounts[last]) / this.wordTotal;
    const isApart = headings + asides > 0;
    if (
      !isApart &&
      (count < 2.5 * expected || closed === 0 || ending < 0.2 * count || this.endShares[last] < 0.2)
    )
      return 0;
    const isClause =
      this.isVerb[first] || this.isModifier[last] || (this.isModifier[first] && connectives > 0);
    if (isClause && headings < 2) return 0;
    if (documents < 2 && connectives >= 1) return 0;
    const support = documents / (documents + 1.5);
    const opening = this.topicalities[first] < MIN_TOPICALITY || !HAS_LETTER.test(keys[first]) ? 0.5 : 1;
    const unlisted = 1 - 0.9 * this.listiness;
    return support * opening * unlisted * Math.max(topicality, 0.3) * (hasAnd ? 0.3 : 0.5 ** connectives);
  }

  /** 0 if the run is spread over the categories as if by chance, as boilerplate is, and 1 if it keeps to a few. */
  private topicality(): number {
    const { documents, pairs } = this.usage;
    const { chance } = this;
    // Without several pairs to expect of a topical run, their absence says nothing.
    if (documents < MIN_FOR_SPREAD || chance > 0.9 || documents * (documents - 1) * chance < 0.5) return 1;
    const together = pairs / (documents * (documents - 1));
    const lift = Math.log(together / chance) / Math.log(6);
    const excess = (together - chance) / (1 - chance) / 0.3;
    return Math.min(1, Math.max(0, lift, excess));
  }
}

/** From 0 to 1, by how many of some words stand in the items of lists. */
function listinessOf(inItems: number, count: number): number {
  return Math.min(1, (2.5 * inItems) / Math.max(1, count));
}

/** What a word would be made from, if it were an adverb or a past participle. */
function basesOf(key: string): string[] {
  if (!/...ly$|..[^e]ed$/.test(key)) return [];
  const base = key.slice(0, -2);
  return key.endsWith("ly")
    ? [base.replace(/i$/, "y")]
    : [base.replace(/i$/, "y"), `${base}e`, base.replace(/(.)\1$/, "$1")];
}
