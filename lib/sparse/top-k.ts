/** The `most` of the first `count` ids with the highest scores above 0: best first, then the smaller id. */
export function bestOf(ids: Uint32Array, count: number, scores: Float64Array, most: number): number[] {
  const isWorse = (left: number, right: number): boolean =>
    scores[left] < scores[right] || (scores[left] === scores[right] && left > right);
  // The worst one kept is at the top.
  const heap: number[] = [];
  const sink = (id: number, size: number): void => {
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && isWorse(heap[child + 1], heap[child])) child++;
      if (!isWorse(heap[child], id)) break;
      heap[at] = heap[child];
    }
    heap[at] = id;
  };

  for (let i = 0; i < count; i++) {
    const id = ids[i];
    if (!(scores[id] > 0)) continue;
    if (heap.length < most) {
      let at = heap.length;
      for (; at > 0 && isWorse(id, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
      heap[at] = id;
    } else if (isWorse(heap[0], id)) {
      sink(id, most);
    }
  }
  for (let size = heap.length - 1; size > 0; size--) {
    const worst = heap[0];
    sink(heap[size], size);
    heap[size] = worst;
  }
  return heap;
}
