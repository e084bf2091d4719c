// The hash table of a dictionary, under construction.
import { range, sumOf } from "../../arrays.js";
import { hashWord, mixFirst, mixSecond } from "../../text/fingerprint.js";
import {
  BRANCH,
  bitOf,
  bucketOf,
  type DictionaryData,
  FORM,
  glossOf,
  IS_OWN_STEM,
  kindOf,
  languageOf,
  packSense,
  STEM,
  stepKey,
} from "../../text/languages/dictionary.js";
import { ABSENT, PairTable } from "../../text/pair-table.js";
import { packTexts } from "../../text/text-batch.js";

export interface Key {
  readonly first: number;
  readonly second: number;
  readonly senses: number[];
  /** A Bloom filter of the labels of the steps after it. */
  labels: number;
}

/** A look-up reads at most about this many checks, which is half a cache line. */
const SENSES_PER_BUCKET = 8;

export class SenseTable {
  private readonly keys: Key[] = [];
  private readonly places = new PairTable();
  private readonly glosses = new Map([["", 0]]);

  word(word: string): Key {
    return this.key(hashWord(word, mixFirst), hashWord(word, mixSecond));
  }

  /** The end of a path in a language's trie. */
  path(language: number, [first, ...others]: readonly number[]): Key {
    return others.reduce(
      (from, label) => {
        from.labels |= bitOf(label);
        return this.key(stepKey(from.first, label), from.first);
      },
      this.key(stepKey(language, first), language),
    );
  }

  /** The first sense of a kind in a language stands. */
  add({ senses }: Key, language: number, kind: number, gloss = ""): void {
    if (senses.some((sense) => languageOf(sense) === language && kindOf(sense) === kind)) return;
    if (!this.glosses.has(gloss)) this.glosses.set(gloss, this.glosses.size);
    senses.push(packSense(language, kind, this.glosses.get(gloss) as number));
  }

  finish(): Omit<DictionaryData, "languages" | "variants"> {
    const lists = this.keys.map(({ senses, labels }) =>
      mergeStems(senses).concat(labels ? packSense(BRANCH, 0, labels) : []),
    );
    const size = sumOf(lists, ({ length }) => length);
    const buckets = new Uint32Array(1 + 2 ** Math.ceil(Math.log2(2 + size / SENSES_PER_BUCKET)));
    const bucketOfKey = this.keys.map(({ first, second }) => bucketOf(first, second, buckets));
    for (const [key, bucket] of bucketOfKey.entries()) buckets[bucket + 1] += lists[key].length;
    for (let bucket = 1; bucket < buckets.length; bucket++) buckets[bucket] += buckets[bucket - 1];
    const order = range(lists.length).sort((left, right) => bucketOfKey[left] - bucketOfKey[right]);
    return {
      buckets,
      checks: Int32Array.from(order.flatMap((key) => lists[key].map(() => this.keys[key].first))),
      senses: Uint32Array.from(order.flatMap((key) => lists[key])),
      glosses: packTexts([...this.glosses.keys()]),
    };
  }

  private key(first: number, second: number): Key {
    if (this.places.get(first, second) === ABSENT)
      this.places.set(first, second, this.keys.push({ first, second, senses: [], labels: 0 }) - 1);
    return this.keys[this.places.get(first, second)];
  }
}

function mergeStems(senses: readonly number[]): number[] {
  const has = (sense: number, kind: number): boolean =>
    senses.includes(packSense(languageOf(sense), kind, glossOf(sense)));
  return senses.flatMap((sense) => {
    if (kindOf(sense) === STEM && has(sense, FORM)) return [];
    return kindOf(sense) === FORM && has(sense, STEM) ? sense | IS_OWN_STEM : sense;
  });
}
