import { withRoom } from "../arrays.js";

/**
 * Lists of ascending ids, delta-coded as LEB128 varints (Lucene's VInt): a third of the size of plain arrays.
 * List `i` has the bytes from `offsets[i]` up to `offsets[i + 1]`.
 */
export interface IdLists {
  readonly offsets: Uint32Array;
  readonly bytes: Uint8Array;
}

const CONTINUATION_BIT = 0x80;
const MAX_BYTES_PER_ID = 5;

export class ListWriter {
  private offsets: Uint32Array = new Uint32Array(256);
  private bytes: Uint8Array = new Uint8Array(1024);
  private count = 0;
  private size = 0;

  add(ids: ArrayLike<number>, from = 0, to: number = ids.length): void {
    this.bytes = withRoom(this.bytes, this.size + MAX_BYTES_PER_ID * (to - from));
    for (let at = from, previous = 0; at < to; previous = ids[at++]) {
      let gap = ids[at] - previous;
      for (; gap >= CONTINUATION_BIT; gap >>>= 7) this.bytes[this.size++] = gap | CONTINUATION_BIT;
      this.bytes[this.size++] = gap;
    }
    this.offsets = withRoom(this.offsets, this.count + 2);
    this.offsets[++this.count] = this.size;
  }

  finish(): IdLists {
    return { offsets: this.offsets.slice(0, this.count + 1), bytes: this.bytes.slice(0, this.size) };
  }
}

export class ListReader {
  /** The latest list. */
  ids: Uint32Array = new Uint32Array(256);

  /** A list is cut short at an id of `bound` or more, so opening a model need not validate every list. */
  constructor(
    private readonly lists: IdLists,
    private readonly bound: number,
  ) {}

  /** Fills `ids` with one list, and returns its length. */
  read(list: number): number {
    const { offsets, bytes } = this.lists;
    const end = offsets[list + 1];
    let at = offsets[list];
    if (this.ids.length < end - at) this.ids = withRoom(this.ids, end - at);
    const { ids, bound } = this;
    let count = 0;
    for (let id = 0; at < end; ) {
      let byte = bytes[at++];
      let gap = byte & ~CONTINUATION_BIT;
      for (let shift = 7; byte >= CONTINUATION_BIT && at < end; shift += 7) {
        byte = bytes[at++];
        gap |= (byte & ~CONTINUATION_BIT) << shift;
      }
      id += gap >>> 0;
      if (id >= bound) break;
      ids[count++] = id;
    }
    return count;
  }
}
