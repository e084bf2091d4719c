import { withRoom } from "../../arrays.js";
import { hashWord, mixFirst } from "../../text/fingerprint.js";
import { concatTexts, FIELD_SEPARATOR, packTexts, type TextBatch } from "../../text/text-batch.js";
import type { Phrases } from "../concepts.js";
import { ListWriter } from "../id-lists.js";
import { postingOf } from "../postings.js";
import { NGramStats } from "./n-gram-stats.js";
import { PhraseQuality } from "./phrase-quality.js";
import { SuffixArray } from "./suffix-array.js";
import type { TokenStream } from "./token-stream.js";

/** To bound memory, in a larger corpus even the `plain` analyzer drops multiword phrases with df 1 and quality 0. */
const MAX_UNFILTERED_TOKENS = 3_000_000;
const TEXTS_PER_BATCH = 4096;

/** Finds the phrases of the stream's documents, whose first categories are `nodes`. Its other texts are queries. */
export function findPhrases(
  stream: TokenStream,
  nodes: Uint32Array,
  queryCounts: Float64Array,
  maxPhrase: number,
): Phrases {
  const suffixes = new SuffixArray(stream);
  const stats = new NGramStats(stream, nodes, queryCounts);
  const qualities = new PhraseQuality(stream, suffixes, stats, maxPhrase);
  const writer = new PhraseWriter(stream, stats);
  const { isUnfiltered } = stream.analyzer;
  const minDocuments = stream.postingAt[MAX_UNFILTERED_TOKENS] < postingOf(nodes.length, 0) ? 2 : 1;
  suffixes.walk((nGram) => {
    const { length } = nGram;
    const last = qualities.wordAt(nGram, -1);
    // "homes for" is no phrase, but is extended to "homes for sale".
    if (!isUnfiltered && stats.isStop[last])
      return length > 1 && length < maxPhrase && stats.connectives.includes(stream.keys[last]);
    stats.measure(nGram);
    if (stats.documents === 0) return false;
    const quality = qualities.of(nGram);
    if (quality > 0 || length === 1 || (isUnfiltered && stats.documents >= minDocuments))
      writer.add(length, quality);
    return length < maxPhrase;
  });
  return writer.finish();
}

class PhraseWriter {
  private size = 0;
  private readonly batches: TextBatch[] = [];
  private readonly texts: string[] = [];
  private counts: Uint32Array = new Uint32Array(256);
  private qualities: Uint8Array = new Uint8Array(256);
  private variantKeys: Int32Array = new Int32Array(256);
  private readonly postings = new ListWriter();
  /** 0 for a function word. */
  private readonly stemHashes: Int32Array;

  constructor(
    private readonly stream: TokenStream,
    private readonly stats: NGramStats,
  ) {
    this.stemHashes = Int32Array.from(stream.keys, (key, word) =>
      stats.isStop[word] ? 0 : hashOf(stream.analyzer.term(key)),
    );
  }

  /** Adds the n-gram that `stats` measured last. */
  add(length: number, quality: number): void {
    const { forms, wordOfForm, keys, spellings, separators } = this.stream;
    const { example, documents, postings } = this.stats;
    let key = "";
    let spelling = "";
    let variantKey = 0;
    for (let at = example; at < example + length; at++) {
      const word = wordOfForm[forms[at]];
      key += at === example ? keys[word] : ` ${keys[word]}`;
      spelling += (at === example ? "" : separators[forms[at]]) + spellings[forms[at]];
      variantKey += this.stemHashes[word];
    }
    if (this.texts.push(key === spelling ? key : key + FIELD_SEPARATOR + spelling) === TEXTS_PER_BATCH)
      this.batches.push(packTexts(this.texts.splice(0)));

    const phrase = this.size++;
    this.counts = withRoom(this.counts, this.size);
    this.qualities = withRoom(this.qualities, this.size);
    this.variantKeys = withRoom(this.variantKeys, this.size);
    this.counts[phrase] = documents;
    this.qualities[phrase] = Math.ceil(255 * quality);
    this.variantKeys[phrase] = variantKey;
    this.postings.add(postings, 0, documents);
  }

  finish(): Phrases {
    return {
      texts: concatTexts([...this.batches, packTexts(this.texts)]),
      counts: this.counts.slice(0, this.size),
      qualities: this.qualities.slice(0, this.size),
      variantKeys: this.variantKeys.slice(0, this.size),
      postings: this.postings.finish(),
    };
  }
}

function hashOf(text: string): number {
  const hash = hashWord(text, mixFirst);
  // An avalanche step: without it, sums of the hashes of similar words would collide.
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
}
