import { withRoom } from "../../arrays.js";
import { DETERMINERS, grammarOf, hasEnglishGrammar } from "../../text/function-words.js";
import { DUPLICATED, documentOf, PROMINENT, postingOf } from "../postings.js";
import { BOUNDARY, DELIMITER_COUNT, LIST_COMMA, PROSE_COMMA } from "../tokens.js";
import type { NGram } from "./suffix-array.js";
import type { TokenStream } from "./token-stream.js";

/** The Boyer-Moore majority vote: finds the value that over half of a series have, if any, in constant memory. */
class MajorityVote {
  value = 0;
  /** The vote's counter: an upper bound on count(value) - count(all other values). */
  lead = 0;

  add(value: number): boolean {
    if (this.lead === 0) this.value = value;
    this.lead += value === this.value ? 1 : -1;
    return value === this.value;
  }
}

const NO_WORD = 0;
const MAX_ITEM_WORDS = 4;
/** An occurrence's context is this many tokens on each side. */
const CONTEXT_TOKENS = 3;
const CONTEXT_CACHE_BITS = 12;

/** The corpus statistics of the n-gram that was measured last. A stop is a delimiter or a function word. */
export class NGramStats {
  /** Occurrences in documents, queries left out. */
  count = 0;
  /** The first `documents` postings are the n-gram's. */
  postings: Uint32Array = new Uint32Array(256);
  documents = 0;
  /** Occurrences as a whole item of a list, as a whole title or line, and between two commas in prose. */
  asItem = 0;
  asHeading = 0;
  asAside = 0;
  /** For a unigram: occurrences anywhere in an item of a list. */
  inItem = 0;
  beforeStop = 0;
  betweenStops = 0;
  beforeDeterminer = 0;
  /** Occurrences nested in one longer n-gram: hyphenated, or beside the majority neighbour on one side. */
  nested = 0;
  /** Occurrences that are not prominent and have the same context as an earlier one, as in copied text. */
  duplicated = 0;
  /** Ordered pairs of its documents that have the same category. */
  sameCategoryPairs = 0;
  /** How often it is a whole query in the log. */
  searches = 0;
  /** A position where it has its majority spelling. */
  example = 0;

  /** For each word, whether it is a stop. */
  readonly isStop: Uint8Array;
  readonly connectives: readonly string[];
  private readonly isDeterminer: Uint8Array;
  private readonly isHyphenated: Uint8Array;
  private readonly before = new MajorityVote();
  private readonly after = new MajorityVote();
  private readonly spelling = new MajorityVote();
  /** A direct-mapped cache of context hashes. They are salted for each n-gram, so it needs no clearing. */
  private readonly contexts = new Int32Array(2 ** CONTEXT_CACHE_BITS);
  private salt = 0;

  /** The stream's texts are the documents, whose first categories are `nodes`, and then the queries. */
  constructor(
    private readonly stream: TokenStream,
    readonly nodes: Uint32Array,
    private readonly queryCounts: Float64Array,
  ) {
    const flags = (list: ReadonlySet<string>): Uint8Array =>
      Uint8Array.from(stream.keys, (key) => +list.has(key));
    const { functionWords, connectives } = grammarOf(stream.analyzer);
    this.connectives = [...connectives];
    this.isStop = flags(functionWords).fill(1, 0, DELIMITER_COUNT);
    this.isDeterminer = flags(hasEnglishGrammar(stream.analyzer) ? DETERMINERS : new Set());
    this.isHyphenated = Uint8Array.from(stream.separators, (text) => +(text !== " " && text !== ""));
  }

  measure({ starts, from, to, length }: NGram): void {
    const { forms, postingAt, wordOfForm } = this.stream;
    const { nodes, isStop, before, after, spelling } = this;
    if (this.postings.length < to - from) this.postings = withRoom(this.postings, to - from);
    this.reset();
    let hyphenated = 0;
    for (let i = from, previous = -1, inNode = 0; i < to; i++) {
      const start = starts[i];
      const text = documentOf(postingAt[start]);
      const left = wordOfForm[forms[start - 1]];
      const right = wordOfForm[forms[start + length]];
      const isWhole = left === BOUNDARY && right === BOUNDARY;
      if (text >= nodes.length) {
        if (isWhole) this.searches += this.queryCounts[text - nodes.length];
        continue;
      }
      if (text !== previous) {
        inNode = previous >= 0 && nodes[text] === nodes[previous] ? inNode + 1 : 0;
        this.sameCategoryPairs += 2 * inNode;
        this.postings[this.documents++] = postingOf(text, DUPLICATED);
        previous = text;
      }
      this.count++;
      let posting = postingAt[start];
      if (left <= LIST_COMMA && right <= LIST_COMMA) {
        posting = postingOf(text, PROMINENT);
        if (isWhole) this.asHeading++;
        else this.asItem++;
      }
      if (posting !== postingOf(text, PROMINENT) && to - from > 1 && this.hasSeenContext(start, length))
        this.duplicated++;
      else this.postings[this.documents - 1] = Math.max(this.postings[this.documents - 1], posting);
      if (length === 1) this.inItem += +this.isInItem(start);
      if (left === PROSE_COMMA && right === PROSE_COMMA) this.asAside++;
      const hasHyphen = this.isHyphenated[forms[start]] | this.isHyphenated[forms[start + length]];
      hyphenated += hasHyphen;
      this.beforeStop += isStop[right] & ~hasHyphen;
      this.betweenStops += isStop[left] & isStop[right] & ~hasHyphen;
      this.beforeDeterminer += this.isDeterminer[right];
      before.add(isStop[left] ? NO_WORD : left);
      after.add(isStop[right] ? NO_WORD : right);
      if (spelling.add(this.hash(start, start + length))) this.example = start;
    }
    this.nested = Math.max(hyphenated, this.majorityCount(before), this.majorityCount(after));
  }

  private reset(): void {
    this.count = this.documents = this.sameCategoryPairs = this.searches = this.duplicated = 0;
    this.asItem = this.asHeading = this.asAside = this.inItem = 0;
    this.beforeStop = this.betweenStops = this.beforeDeterminer = 0;
    this.before.lead = this.after.lead = this.spelling.lead = 0;
    this.salt++;
  }

  private hasSeenContext(start: number, length: number): boolean {
    const context = this.hash(start - CONTEXT_TOKENS, start + length + CONTEXT_TOKENS);
    const hash = Math.imul(context + this.salt, 0x2c1b3c6d);
    const slot = hash >>> (32 - CONTEXT_CACHE_BITS);
    const isKnown = this.contexts[slot] === hash;
    this.contexts[slot] = hash;
    return isKnown;
  }

  /** Whether a word is one of a few between two list commas, or between one and a boundary. */
  private isInItem(position: number): boolean {
    const { forms } = this.stream;
    let start = position;
    let end = position;
    while (forms[start] >= DELIMITER_COUNT && position - start < MAX_ITEM_WORDS) start--;
    while (forms[end] >= DELIMITER_COUNT && end - start <= MAX_ITEM_WORDS) end++;
    return Math.max(forms[start], forms[end]) === LIST_COMMA;
  }

  private hash(from: number, to: number): number {
    const { forms } = this.stream;
    let hash = 0;
    for (let at = Math.max(0, from); at < to && at < forms.length; at++)
      hash = Math.imul(hash + forms[at], 0x9e3779b1);
    return hash;
  }

  /** An upper bound on the majority word's count. A lead of 1 is ignored: the last vote alone can give it. */
  private majorityCount({ value, lead }: MajorityVote): number {
    return value === NO_WORD || lead < 2 ? 0 : (this.count + lead) / 2;
  }
}
