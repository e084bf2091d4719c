const ZERO = 0x30;
/** Room for any number that is written digit by digit. */
const NUMBER_BYTES = 24;
const MAX_SPARES = 8;

/** A growing buffer that takes numbers and short texts without making strings. */
export class ByteWriter {
  /** It starts empty, so that V8 sees it grow before compiling the callers, and need not compile them again. */
  private buffer: Buffer = Buffer.alloc(0);
  private size = 0;
  private readonly spares: Buffer[] = [];

  /** Everything written since the last call, in a buffer of its own. */
  take(): Uint8Array {
    const bytes = this.buffer.subarray(0, this.size);
    // An eighth more, so that the next batch will probably fit too.
    this.buffer = this.spares.pop() ?? Buffer.allocUnsafeSlow(this.size + (this.size >> 3));
    this.size = 0;
    return bytes;
  }

  /** Takes back what `take` gave, to use again: fresh memory costs a page fault for every 4 KiB. */
  recycle({ buffer }: Uint8Array): void {
    if (this.spares.length < MAX_SPARES) this.spares.push(Buffer.from(buffer));
  }

  byte(value: number): void {
    this.reserve(1)[this.size++] = value;
  }

  bytes(bytes: Uint8Array): void {
    this.reserve(bytes.length).set(bytes, this.size);
    this.size += bytes.length;
  }

  text(text: string): void {
    const written = this.reserve(text.length * 3).write(text, this.size);
    this.size += written;
  }

  /** Writes a text only if all its characters are in `plain`, an `asciiSet`, and returns whether it did. */
  plainText(text: string, plain: Uint8Array): boolean {
    const buffer = this.reserve(text.length);
    const start = this.size;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= plain.length || plain[code] === 0) return false;
      buffer[start + i] = code;
    }
    this.size += text.length;
    return true;
  }

  /** Writes a whole number that is not negative. */
  integer(value: number): void {
    if (value > 0x7fffffff) {
      this.text(String(value));
      return;
    }
    let digits = 1;
    for (let limit = 10; value >= limit; limit *= 10) digits++;
    this.digits(value | 0, digits);
  }

  /** Writes a number rounded to at most 9 places, without trailing zeros. */
  decimal(value: number, places: number): void {
    const scale = POWERS_OF_TEN[places];
    const scaled = Math.round(Math.abs(value) * scale);
    const whole = Math.floor(scaled / scale);
    if (value < 0 && scaled > 0) this.byte(0x2d);
    if (whole < 10) this.byte(ZERO + whole);
    else this.integer(whole);
    const fraction = (scaled - whole * scale) | 0;
    if (fraction <= 0) return;
    this.byte(0x2e);
    this.digits(fraction, places);
    while (this.buffer[this.size - 1] === ZERO) this.size--;
  }

  private digits(value: number, count: number): void {
    const buffer = this.reserve(NUMBER_BYTES);
    const start = this.size;
    for (let at = start + count - 1, rest = value; at >= start; at--) {
      const next = (rest / 10) | 0;
      buffer[at] = ZERO + rest - next * 10;
      rest = next;
    }
    this.size = start + count;
  }

  private reserve(length: number): Buffer {
    if (this.size + length > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow((this.size + length) * 2);
      this.buffer.copy(larger, 0, 0, this.size);
      this.buffer = larger;
    }
    return this.buffer;
  }
}

const POWERS_OF_TEN = Array.from({ length: 10 }, (_, places) => 10 ** places);

/** A table for `plainText` of the ASCII characters that match. */
export function asciiSet(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
}
