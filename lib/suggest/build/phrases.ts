import { withRoom } from "../../arrays.js";
import type { Analyzer } from "../../text/analyzer.js";
import { hashWord, mixFirst } from "../../text/fingerprint.js";
import { concatTexts, FIELD_SEPARATOR, packTexts, type TextBatch } from "../../text/text-batch.js";
import type { Phrases } from "../concepts.js";
import { ListWriter } from "../id-lists.js";
import { postingOf } from "../postings.js";
import { Runs } from "./n-grams.js";
import { AppealJudge } from "./phrase-quality.js";
import { Usage } from "./usage.js";
import type { WordStream } from "./word-stream.js";

/** In a longer stream, `plain` keeps only those runs of several words that recur: the rest would fill the memory. */
const MAX_UNFILTERED = 3_000_000;
const TEXTS_PER_BATCH = 4096;

/** Finds the phrases of the stream's documents, whose first categories are `nodes`. Its other texts are queries. */
export function findPhrases(
  stream: WordStream,
  nodes: Uint32Array,
  queryCounts: Float64Array,
  analyzer: Analyzer,
  maxPhrase: number,
): Phrases {
  const runs = new Runs(stream);
  const usage = new Usage(stream, nodes, queryCounts);
  const judge = new AppealJudge(stream, runs, usage, nodes, maxPhrase);
  const writer = new PhraseWriter(stream, usage, analyzer);
  const { isPublished } = analyzer;
  const leastDocuments = stream.places[MAX_UNFILTERED] < postingOf(nodes.length, 0) ? 2 : 1;
  runs.walk((run) => {
    if (!isPublished && judge.endsInGap(run)) return run.length < maxPhrase && judge.mayGoOn(run);
    usage.measure(run);
    if (usage.documents === 0) return false;
    const appeal = judge.appeal(run);
    if (appeal > 0 || run.length === 1 || (isPublished && usage.documents >= leastDocuments))
      writer.add(run.length, appeal);
    return run.length < maxPhrase;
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
  /** A hash of each word's stem, or 0 for a function word. */
  private readonly stems: Int32Array;

  constructor(
    private readonly stream: WordStream,
    private readonly usage: Usage,
    analyzer: Analyzer,
  ) {
    this.stems = Int32Array.from(stream.keys, (key, word) =>
      usage.isGap[word] ? 0 : hashOf(analyzer.term(key)),
    );
  }

  /** Adds the run that `usage` measured last. */
  add(length: number, appeal: number): void {
    const { forms, wordOfForm, keys, spellings, joints } = this.stream;
    const { example, documents, postings } = this.usage;
    let key = "";
    let spelling = "";
    let family = 0;
    for (let at = example; at < example + length; at++) {
      const word = wordOfForm[forms[at]];
      key += at === example ? keys[word] : ` ${keys[word]}`;
      spelling += (at === example ? "" : joints[forms[at]]) + spellings[forms[at]];
      family += this.stems[word];
    }
    if (this.texts.push(key === spelling ? key : key + FIELD_SEPARATOR + spelling) === TEXTS_PER_BATCH)
      this.batches.push(packTexts(this.texts.splice(0)));

    const phrase = this.size++;
    this.counts = withRoom(this.counts, this.size);
    this.qualities = withRoom(this.qualities, this.size);
    this.variantKeys = withRoom(this.variantKeys, this.size);
    this.counts[phrase] = documents;
    this.qualities[phrase] = Math.ceil(255 * appeal);
    this.variantKeys[phrase] = family;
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
  // Hashes are summed, so those of similar words must not differ by similar amounts.
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
}
