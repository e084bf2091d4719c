import { isAscii, isUtf8, transcode } from "node:buffer";

const BYTE_ORDER_MARK = Buffer.from("\ufeff");

/** Gives a text as chunks of valid UTF-8 that hold whole characters, with no byte-order mark. */
export async function* toUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: Decoder | undefined;
  let rest: Buffer = Buffer.alloc(0);
  let atStart = true;
  let isUnicode = false;
  for await (const chunk of chunks) {
    const bytes = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
    const whole = bytes.subarray(0, wholeCharacters(bytes));
    if (!decoder && !isUtf8(whole)) decoder = await createDecoder(bytes, isUnicode);
    rest = bytes.subarray(decoder ? bytes.length : whole.length);
    isUnicode ||= !isAscii(whole);
    const text = decoder ? encode(decoder.write(bytes)) : whole;
    if (text.length === 0) continue;
    yield atStart && text.subarray(0, 3).equals(BYTE_ORDER_MARK) ? text.subarray(3) : text;
    atStart = false;
  }
  if (rest.length > 0) decoder = await createDecoder(rest, isUnicode);
  const last = decoder ? decoder.write(rest) + (decoder.end() ?? "") : "";
  if (last) yield encode(last);
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

async function createDecoder(sample: Buffer, isUnicode: boolean): Promise<Decoder> {
  const [{ detect }, { default: iconv }] = await Promise.all([import("chardet"), import("iconv-lite")]);
  return iconv.getDecoder((isUnicode ? "utf8" : detect(sample)) as "utf8");
}

/** The length of `bytes` without a UTF-8 sequence that its end cuts short. */
function wholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const leadingOnes = Math.clz32(~bytes[bytes.length - back] << 24);
    if (leadingOnes !== 1) return leadingOnes > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/** Decodes valid UTF-8. Beyond ASCII, `transcode` is several times as fast as `toString`. */
export function decode(bytes: Buffer): string {
  return isAscii(bytes) ? bytes.toString("latin1") : transcode(bytes, "utf8", "utf16le").toString("utf16le");
}

export function encode(text: string): Buffer {
  return Buffer.from(text);
}
