import { MARK_COUNT } from "../phrase-pieces.js";
import type { WordStream } from "./word-stream.js";

/** One sequence of words. It starts at the positions `starts[from]` up to `starts[to]`, which ascend. */
export interface Run {
  readonly starts: Uint32Array;
  from: number;
  to: number;
  length: number;
}

/**
 * Visits the distinct runs of words in a stream. Positions are sorted by their word, and those of each word by
 * the word after it, and so on: a run's occurrences then lie side by side, and no table of runs is needed.
 */
export class Runs {
  private readonly run: Run;
  private readonly offsets: Uint32Array;
  /** Pairs of a position and a word, which sort as 64-bit keys with no comparison callback. */
  private readonly halves: Uint32Array;
  private readonly keys: BigUint64Array;

  constructor(private readonly stream: WordStream) {
    const { forms, wordOfForm } = stream;
    const offsets = new Uint32Array(stream.keys.length + 1);
    for (let at = 0; at < forms.length; at++)
      if (forms[at] >= MARK_COUNT) offsets[wordOfForm[forms[at]] + 1]++;
    this.keys = new BigUint64Array(offsets.reduce((most, count) => Math.max(most, count)));
    this.halves = new Uint32Array(this.keys.buffer);
    for (let word = 1; word < offsets.length; word++) offsets[word] += offsets[word - 1];

    const starts = new Uint32Array(offsets[offsets.length - 1]);
    const next = offsets.slice();
    for (let at = 0; at < forms.length; at++)
      if (forms[at] >= MARK_COUNT) starts[next[wordOfForm[forms[at]]]++] = at;
    this.offsets = offsets;
    this.run = { starts, from: 0, to: 0, length: 0 };
  }

  /**
   * Goes through the runs in the order of their keys, and on to a run's extensions if `visit` returns true. That
   * reorders the run's positions, so only one walk may do it, the last.
   */
  walk(visit: (run: Run) => boolean): void {
    for (let word = MARK_COUNT; word < this.stream.keys.length; word++)
      this.descend(this.offsets[word], this.offsets[word + 1], 1, visit);
  }

  private descend(from: number, to: number, length: number, visit: (run: Run) => boolean): void {
    const { run, halves } = this;
    const { starts } = run;
    const { forms, wordOfForm } = this.stream;
    run.from = from;
    run.to = to;
    run.length = length;
    if (!visit(run)) return;

    if (to - from > 1) {
      for (let i = 0; i < to - from; i++) {
        halves[2 * i] = starts[from + i];
        halves[2 * i + 1] = wordOfForm[forms[starts[from + i] + length]];
      }
      this.keys.subarray(0, to - from).sort();
      for (let i = 0; i < to - from; i++) starts[from + i] = halves[2 * i];
    }
    for (let start = from, end = from; start < to; start = end) {
      const word = wordOfForm[forms[starts[start] + length]];
      while (++end < to && wordOfForm[forms[starts[end] + length]] === word);
      if (word >= MARK_COUNT) this.descend(start, end, length + 1, visit);
    }
  }
}
