import { withRoom } from "../../arrays.js";

/** A view of one text at a time, which may be read `padding` bytes past the text's end. */
export class PaddedView {
  view: DataView;
  private viewed: Uint8Array;
  private copy: Uint8Array = new Uint8Array(1024);

  constructor(private readonly padding: number) {
    this.viewed = this.copy;
    this.view = new DataView(this.copy.buffer);
  }

  /** Returns the text's offset in `view`. It is copied only if it ends too near the end of `bytes`. */
  open(bytes: Uint8Array, start: number, end: number): number {
    const fits = end + this.padding <= bytes.length;
    return fits && bytes === this.viewed ? start : this.change(bytes, start, end, fits);
  }

  private change(bytes: Uint8Array, start: number, end: number, fits: boolean): number {
    if (!fits) {
      this.copy = withRoom(this.copy, end - start + this.padding);
      this.copy.set(bytes.subarray(start, end + 1));
    }
    // Offsets must stay below 2³¹, so in a larger batch the view starts at the text.
    const viewed = fits
      ? bytes.length < 2 ** 31
        ? bytes
        : bytes.subarray(start, end + this.padding)
      : this.copy;
    if (viewed !== this.viewed) this.view = new DataView(viewed.buffer, viewed.byteOffset, viewed.length);
    this.viewed = viewed;
    return viewed === bytes ? start : 0;
  }
}
