/** Keeps the k best of the ids pushed, in a bounded min-heap. Among equal scores, the smaller id is better. */
export class TopK {
  /** After `sort`, the first `size` entries are best first. */
  readonly ids: number[] = [];
  readonly scores: number[] = [];
  size = 0;

  constructor(private k = 0) {}

  reset(k: number): void {
    this.k = k;
    this.size = 0;
  }

  push(id: number, score: number): void {
    if (this.size < this.k) this.siftUp(this.size++, id, score);
    else if (this.size > 0 && this.isWorse(0, id, score)) this.siftDown(this.size, id, score);
  }

  /** Heapsort. Only `reset` may follow it. */
  sort(): this {
    const { ids, scores } = this;
    for (let last = this.size - 1; last > 0; last--) {
      const id = ids[last];
      const score = scores[last];
      this.put(last, ids[0], scores[0]);
      this.siftDown(last, id, score);
    }
    return this;
  }

  private isWorse(at: number, id: number, score: number): boolean {
    return this.scores[at] < score || (this.scores[at] === score && this.ids[at] > id);
  }

  private siftUp(from: number, id: number, score: number): void {
    let at = from;
    for (; at > 0 && !this.isWorse((at - 1) >> 1, id, score); at = (at - 1) >> 1)
      this.put(at, this.ids[(at - 1) >> 1], this.scores[(at - 1) >> 1]);
    this.put(at, id, score);
  }

  /** Replaces the root of the heap in the first `size` entries. */
  private siftDown(size: number, id: number, score: number): void {
    const { ids, scores } = this;
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && this.isWorse(child + 1, ids[child], scores[child])) child++;
      if (!this.isWorse(child, id, score)) break;
      this.put(at, ids[child], scores[child]);
    }
    this.put(at, id, score);
  }

  private put(at: number, id: number, score: number): void {
    this.ids[at] = id;
    this.scores[at] = score;
  }
}

/** Of the first `count` ids, the k with the highest `scores[id]` above 0, best first. */
export function topK(ids: Uint32Array, count: number, scores: Float64Array, k: number): number[] {
  const best = new TopK(k);
  for (let i = 0; i < count; i++) if (scores[ids[i]] > 0) best.push(ids[i], scores[ids[i]]);
  return best.sort().ids;
}

/** The k items with the highest scores, best first, and the earlier first among equals. */
export function topKBy<Item>(items: readonly Item[], scoreOf: (item: Item) => number, k: number): Item[] {
  const best = new TopK(k);
  for (let i = 0; i < items.length; i++) best.push(i, scoreOf(items[i]));
  return best.sort().ids.map((i) => items[i]);
}
