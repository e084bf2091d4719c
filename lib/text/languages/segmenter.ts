// Segments Chinese and Japanese by forward maximum matching against the dictionary.
import { ABSENT } from "../pair-table.js";
import { CHARACTER_ROOT, characterLabels, type Dictionary } from "./dictionary.js";

const isHiragana = (unit: number): boolean => unit >= 0x3041 && unit <= 0x309f;
const isKatakana = (unit: number): boolean => unit >= 0x30a1 && unit <= 0x30ff;
/** Small kana and the long-vowel mark, which start no word. */
const CONTINUES = /[ァィゥェォッャュョンーぁぃぅぇぉっゃゅょん]/y;
/** Shorter words turn up by chance inside others, as パン does in キャンペーン. */
const MIN_INNER_KATAKANA = 4;
const MIN_HIRAGANA = 3;

export class Segmenter {
  /** The node of the word that `next` found, or `ABSENT` for a stretch that the dictionary lacks. */
  node = ABSENT;
  private readonly labels: Uint16Array;

  constructor(private readonly dictionary: Dictionary) {
    this.labels = characterLabels(dictionary.data.variants);
  }

  /** Where the word at `start` ends. */
  next(run: string, start: number): number {
    const end = this.longestMatch(run, start);
    const { node } = this;
    if (node === ABSENT) return this.skip(run, start);
    const first = run.charCodeAt(start);
    const isCut =
      end - start < MIN_INNER_KATAKANA &&
      isKatakana(first) &&
      isKatakana(run.charCodeAt(end - 1)) &&
      isKatakana(run.charCodeAt(end));
    if (isCut && this.longestMatch(run, end) === end) return this.skip(run, start);
    this.node =
      end - start < MIN_HIRAGANA && isHiragana(first) && isHiragana(run.charCodeAt(end - 1)) ? ABSENT : node;
    return end;
  }

  private longestMatch(run: string, start: number): number {
    const { dictionary, labels } = this;
    let end = start;
    this.node = ABSENT;
    for (let node = CHARACTER_ROOT, at = start; at < run.length; ) {
      node = dictionary.edges.get(node, labels[run.charCodeAt(at++)]);
      if (node === ABSENT) break;
      CONTINUES.lastIndex = at;
      if (dictionary.firstSense(node) === ABSENT || (isKatakana(run.charCodeAt(at)) && CONTINUES.test(run)))
        continue;
      this.node = node;
      end = at;
    }
    return end;
  }

  /** One character, or unknown katakana up to the next long word. */
  private skip(run: string, start: number): number {
    let end = start + ((run.codePointAt(start) as number) > 0xffff ? 2 : 1);
    while (
      isKatakana(run.charCodeAt(start)) &&
      isKatakana(run.charCodeAt(end)) &&
      this.longestMatch(run, end) < end + MIN_INNER_KATAKANA
    )
      end++;
    this.node = ABSENT;
    return end;
  }
}
