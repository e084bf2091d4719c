// Segments Chinese and Japanese by forward maximum matching against the dictionary.
import { ABSENT, hashPair } from "../pair-table.js";
import { CHARACTERS, characterLabels, type Dictionary, isEntry, mayLead } from "./dictionary.js";

export const isHiragana = (unit: number): boolean => unit >= 0x3041 && unit <= 0x309f;
const isKatakana = (unit: number): boolean => unit >= 0x30a1 && unit <= 0x30ff;
/** 1 for a katakana that starts no word. */
const CONTINUES = new Uint8Array(2 ** 16);
for (const kana of "ァィゥェォッャュョンー") CONTINUES[kana.charCodeAt(0)] = 1;
/** Shorter words turn up by chance inside others, as パン does in キャンペーン. */
const MIN_INNER_KATAKANA = 4;
const MIN_HIRAGANA = 3;
const STEP_BITS = 14;
const ROOT = -2;

/** Its methods take a run of characters, which a 0 ends. */
export class Segmenter {
  /** The node of the word that `next` found, or `ABSENT` for a stretch that the dictionary lacks. */
  node = ABSENT;
  private readonly labels: Uint16Array;
  /**
   * A direct-mapped cache of steps in the trie, which is large and has a text's few steps far apart. A slot is a node,
   * a character, the next node and that one's summary.
   */
  private readonly steps = new Int32Array(4 << STEP_BITS);

  constructor(private readonly dictionary: Dictionary) {
    this.labels = characterLabels(dictionary.data.variants);
  }

  /** Where the word at `start` ends. */
  next(run: Uint16Array, start: number): number {
    const end = this.longestMatch(run, start);
    const { node } = this;
    if (node === ABSENT) return this.skip(run, start);
    const first = run[start];
    // A word that starts in Han needs none of the rules for kana.
    if (first > 0x30ff) return end;
    const last = run[end - 1];
    const isInside =
      end - start < MIN_INNER_KATAKANA && isKatakana(first) && isKatakana(last) && isKatakana(run[end]);
    if (isInside && this.longestMatch(run, end) === end) return this.skip(run, start);
    this.node = end - start < MIN_HIRAGANA && isHiragana(first) && isHiragana(last) ? ABSENT : node;
    return end;
  }

  private longestMatch(run: Uint16Array, start: number): number {
    const { steps } = this;
    let end = start;
    let found = ABSENT;
    for (let node = ROOT, at = start, unit = run[at]; ; ) {
      const slot = (hashPair(node, unit) >>> (32 - STEP_BITS)) << 2;
      if (steps[slot] !== node || steps[slot + 1] !== unit) this.loadStep(slot, node, unit);
      const summary = steps[slot + 3];
      node = steps[slot + 2];
      unit = run[++at];
      if (isEntry(summary) && CONTINUES[unit] === 0) {
        found = node;
        end = at;
      }
      if (unit === 0 || !mayLead(summary, this.labels[unit])) break;
    }
    this.node = found;
    return end;
  }

  private loadStep(slot: number, node: number, unit: number): void {
    const { steps, dictionary } = this;
    const label = this.labels[unit];
    const next = node === ROOT ? dictionary.firstStep(CHARACTERS, label) : dictionary.nextStep(node, label);
    steps[slot] = node;
    steps[slot + 1] = unit;
    steps[slot + 2] = next;
    steps[slot + 3] = dictionary.summary(next);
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
