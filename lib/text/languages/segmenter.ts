// Segments Chinese and Japanese by forward maximum matching against the dictionary.
import { ABSENT } from "../pair-table.js";
import { CHARACTER_ROOT, characterLabels, type Dictionary } from "./dictionary.js";
import type { Trie } from "./trie.js";

export const isHiragana = (unit: number): boolean => unit >= 0x3041 && unit <= 0x309f;
const isKatakana = (unit: number): boolean => unit >= 0x30a1 && unit <= 0x30ff;
/** 1 for a katakana that starts no word, by its code less that of the block. */
const CONTINUES = Uint8Array.from(
  { length: 0x60 },
  (_, at) => +"ァィゥェォッャュョンー".includes(String.fromCharCode(0x30a0 + at)),
);
/** Shorter words turn up by chance inside others, as パン does in キャンペーン. */
const MIN_INNER_KATAKANA = 4;
const MIN_HIRAGANA = 3;

/** Its methods take a run of characters, which a 0 ends. */
export class Segmenter {
  /** The node of the word that `next` found, or `ABSENT` for a stretch that the dictionary lacks. */
  node = ABSENT;
  private readonly labels: Uint16Array;
  /** Each character's node, or 0 until it is first met. It spares most characters a hash look-up. */
  private readonly firstNodes = new Int32Array(2 ** 16);

  constructor(
    dictionary: Dictionary,
    private readonly trie: Trie,
  ) {
    this.labels = characterLabels(dictionary.data.variants);
  }

  /** Where the word at `start` ends. */
  next(run: Uint16Array, start: number): number {
    const end = this.longestMatch(run, start);
    const { node } = this;
    if (node === ABSENT) return this.skip(run, start);
    const [first, last] = [run[start], run[end - 1]];
    const isInside =
      end - start < MIN_INNER_KATAKANA && isKatakana(first) && isKatakana(last) && isKatakana(run[end]);
    if (isInside && this.longestMatch(run, end) === end) return this.skip(run, start);
    this.node = end - start < MIN_HIRAGANA && isHiragana(first) && isHiragana(last) ? ABSENT : node;
    return end;
  }

  private longestMatch(run: Uint16Array, start: number): number {
    const { labels, firstNodes, trie } = this;
    let end = start;
    let found = ABSENT;
    firstNodes[run[start]] ||= trie.next(CHARACTER_ROOT, labels[run[start]]);
    for (let node = firstNodes[run[start]], at = start + 1; node !== ABSENT; ) {
      const next = run[at];
      if (trie.isEntry(node) && !(isKatakana(next) && CONTINUES[next - 0x30a0])) {
        found = node;
        end = at;
      }
      node = next === 0 ? ABSENT : trie.next(node, labels[run[at++]]);
    }
    this.node = found;
    return end;
  }

  /** One character, or unknown katakana up to the next long word. */
  private skip(run: Uint16Array, start: number): number {
    let end = start + 1;
    while (
      isKatakana(run[start]) &&
      isKatakana(run[end]) &&
      this.longestMatch(run, end) < end + MIN_INNER_KATAKANA
    )
      end++;
    this.node = ABSENT;
    return end;
  }
}
