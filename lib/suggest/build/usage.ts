import { withRoom } from "../../arrays.js";
import { DETERMINERS, FUNCTION_WORDS, hasEnglishGrammar } from "../../text/function-words.js";
import { COMMA, EDGE, MARK_COUNT, PAUSE } from "../phrase-pieces.js";
import { documentOf, PASTED, PROMINENT, postingOf } from "../postings.js";
import type { Run } from "./n-grams.js";
import type { WordStream } from "./word-stream.js";

/** Boyer and Moore's vote: the value that most of a series have, if any, in constant memory. */
class Majority {
  value = 0;
  /** How many more times the value came than all others together, or a little more. */
  lead = 0;

  add(value: number): boolean {
    if (this.lead === 0) this.value = value;
    this.lead += value === this.value ? 1 : -1;
    return value === this.value;
  }
}

const NO_WORD = 0;
const LONGEST_ITEM = 4;
/** How many words and marks on each side make up the surroundings of a run. */
const REACH = 3;
const SETTING_BITS = 12;

/** How one run of words is used. The fields describe the run that was measured last. */
export class Usage {
  /** Occurrences in documents. The other counts are of these. */
  count = 0;
  /** The first `documents` postings are the run's. */
  postings: Uint32Array = new Uint32Array(256);
  documents = 0;
  /** As an item of a list, as a whole title or line, and between two commas in prose. */
  listed = 0;
  headings = 0;
  asides = 0;
  /** Within an item of a list, or as all of it. */
  inItems = 0;
  /** With a mark or a function word after it, and with one on both sides. */
  ending = 0;
  closed = 0;
  beforeDeterminer = 0;
  /** As a part of something longer: hyphenated to another word, or always beside the same one. */
  bound = 0;
  /** In the same surroundings as an earlier one. */
  pasted = 0;
  /** Ordered pairs of its documents that have the same category. */
  pairs = 0;
  /** How often people searched for just this. */
  searches = 0;
  /** A position where it has its usual spelling. */
  example = 0;

  /** For each word, whether it is a mark or a function word. */
  readonly isGap: Uint8Array;
  private readonly isDeterminer: Uint8Array;
  private readonly isHyphenated: Uint8Array;
  private readonly before = new Majority();
  private readonly after = new Majority();
  private readonly spelling = new Majority();
  /** Hashes of the surroundings that were met lately. */
  private readonly settings = new Int32Array(2 ** SETTING_BITS);
  private round = 0;

  /** The stream's texts are the documents, whose first categories are `nodes`, and then the queries. */
  constructor(
    private readonly stream: WordStream,
    private readonly nodes: Uint32Array,
    private readonly queryCounts: Float64Array,
  ) {
    const isEnglish = hasEnglishGrammar(stream.analyzer);
    this.isGap = Uint8Array.from(
      stream.keys,
      (key, word) => +(word < MARK_COUNT || (isEnglish && FUNCTION_WORDS.has(key))),
    );
    this.isDeterminer = Uint8Array.from(stream.keys, (key) => +(isEnglish && DETERMINERS.has(key)));
    this.isHyphenated = Uint8Array.from(stream.joints, (joint) => +(joint !== " " && joint !== ""));
  }

  measure({ starts, from, to, length }: Run): void {
    const { forms, places, wordOfForm } = this.stream;
    const { nodes, isGap, before, after, spelling } = this;
    if (this.postings.length < to - from) this.postings = withRoom(this.postings, to - from);
    this.reset();
    let hyphenated = 0;
    for (let i = from, previous = -1, inNode = 0; i < to; i++) {
      const start = starts[i];
      const text = documentOf(places[start]);
      const left = wordOfForm[forms[start - 1]];
      const right = wordOfForm[forms[start + length]];
      const isWhole = left === EDGE && right === EDGE;
      if (text >= nodes.length) {
        if (isWhole) this.searches += this.queryCounts[text - nodes.length];
        continue;
      }
      if (text !== previous) {
        inNode = previous >= 0 && nodes[text] === nodes[previous] ? inNode + 1 : 0;
        this.pairs += 2 * inNode;
        this.postings[this.documents++] = postingOf(text, PASTED);
        previous = text;
      }
      this.count++;
      let posting = places[start];
      if (left <= COMMA && right <= COMMA) {
        posting = postingOf(text, PROMINENT);
        if (isWhole) this.headings++;
        else this.listed++;
      }
      if (posting !== postingOf(text, PROMINENT) && to - from > 1 && this.isRepeated(start, length))
        this.pasted++;
      else this.postings[this.documents - 1] = Math.max(this.postings[this.documents - 1], posting);
      if (length === 1) this.inItems += +this.isInItem(start);
      if (left === PAUSE && right === PAUSE) this.asides++;
      const isCut = this.isHyphenated[forms[start]] | this.isHyphenated[forms[start + length]];
      hyphenated += isCut;
      this.ending += isGap[right] & ~isCut;
      this.closed += isGap[left] & isGap[right] & ~isCut;
      this.beforeDeterminer += this.isDeterminer[right];
      before.add(isGap[left] ? NO_WORD : left);
      after.add(isGap[right] ? NO_WORD : right);
      if (spelling.add(this.hash(start, start + length))) this.example = start;
    }
    this.bound = Math.max(hyphenated, this.timesOf(before), this.timesOf(after));
  }

  private reset(): void {
    this.count = this.documents = this.pairs = this.searches = this.pasted = 0;
    this.listed = this.headings = this.asides = this.inItems = 0;
    this.ending = this.closed = this.beforeDeterminer = 0;
    this.before.lead = this.after.lead = this.spelling.lead = 0;
    this.round++;
  }

  private isRepeated(start: number, length: number): boolean {
    const hash = Math.imul(this.hash(start - REACH, start + length + REACH) + this.round, 0x2c1b3c6d);
    const slot = hash >>> (32 - SETTING_BITS);
    const isKnown = this.settings[slot] === hash;
    this.settings[slot] = hash;
    return isKnown;
  }

  private isInItem(position: number): boolean {
    const { forms } = this.stream;
    let start = position;
    let end = position;
    while (forms[start] >= MARK_COUNT && position - start < LONGEST_ITEM) start--;
    while (forms[end] >= MARK_COUNT && end - start <= LONGEST_ITEM) end++;
    return forms[start] <= COMMA && forms[end] <= COMMA && forms[start] + forms[end] > EDGE;
  }

  private hash(from: number, to: number): number {
    const { forms } = this.stream;
    let hash = 0;
    for (let at = Math.max(0, from); at < to && at < forms.length; at++)
      hash = Math.imul(hash + forms[at], 0x9e3779b1);
    return hash;
  }

  /** A lead also builds up by chance at the end of a series, so only a clear one counts. */
  private timesOf({ value, lead }: Majority): number {
    return value === NO_WORD || lead < 2 ? 0 : (this.count + lead) / 2;
  }
}
