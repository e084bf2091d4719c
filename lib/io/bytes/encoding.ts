import { isAscii, isUtf8, transcode } from "node:buffer";
import { invalid } from "../../check-options.js";
import { AdtopicError } from "../../errors.js";

/** What decoding needs to know of a file. */
export interface TextFile {
  readonly name: string;
  /** By default it is detected. */
  readonly encoding?: string;
  notice(message: string): void;
}

const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const COMMON_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "windows-1252"];
const CODE_PAGES = [1250, 1251, 1253, 1254, 1255, 1256, 932, 949].map((page) => `cp${page}`);
const ALL_ENCODINGS = [...COMMON_ENCODINGS, ...CODE_PAGES, "gb18030", "big5", "mac-roman"];
/** With fewer non-ASCII bytes, the detector takes a lone £ or ñ for a letter of another code page. */
const MIN_BYTES_FOR_ALL_ENCODINGS = 10;

/**
 * Yields a text as chunks of valid UTF-8 that hold whole characters, with no byte-order mark. Unless an
 * encoding is given, chunks pass through until one is not UTF-8, and the encoding is detected from that one.
 */
export async function* toUtf8(chunks: AsyncIterable<Buffer>, file: TextFile): AsyncGenerator<Buffer> {
  let decoder = file.encoding === undefined ? undefined : await createDecoder(file.encoding);
  let rest: Buffer = Buffer.alloc(0);
  let atStart = true;
  let wasUtf8 = false;
  for await (const chunk of chunks) {
    const bytes = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
    const whole = bytes.subarray(0, lengthOfWholeCharacters(bytes));
    if (!decoder && (!isUtf8(whole) || (atStart && hasManyNuls(whole))))
      decoder = await createDecoder(await detectEncoding(bytes, wasUtf8, file));
    rest = bytes.subarray(decoder ? bytes.length : whole.length);
    wasUtf8 ||= !isAscii(whole);
    const text = decoder ? Buffer.from(decoder.write(bytes)) : whole;
    if (text.length === 0) continue;
    yield atStart && text.subarray(0, 3).equals(BYTE_ORDER_MARK) ? text.subarray(3) : text;
    atStart = false;
  }
  if (rest.length > 0) decoder = await createDecoder(await detectEncoding(rest, wasUtf8, file));
  const last = decoder ? decoder.write(rest) + (decoder.end() ?? "") : "";
  if (last) yield Buffer.from(last);
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

export async function createDecoder(encoding: string): Promise<Decoder> {
  const iconv = await import("iconv-lite");
  if (iconv.encodingExists(encoding)) return iconv.getDecoder(encoding);
  throw invalid("encoding", "the name of an encoding, such as utf-8, windows-1252 or shift_jis", encoding);
}

async function detectEncoding(sample: Buffer, wasUtf8: boolean, file: TextFile): Promise<string> {
  // The detector rules UTF-8 out for one invalid byte, and old dumps and logs have a few.
  const nonAscii = sample.toString().replace(/\p{ASCII}+/gu, "");
  if (wasUtf8 || nonAscii.replaceAll("\ufffd", "").length > 0.75 * nonAscii.length) {
    if (!isUtf8(sample)) file.notice("some bytes are not UTF-8, and are read as \ufffd");
    return "utf-8";
  }
  const { chardet } = await import("jschardet");
  const isEnough = sample.filter((byte) => byte > 0x7f).length >= MIN_BYTES_FOR_ALL_ENCODINGS;
  const includeEncodings = isEnough ? ALL_ENCODINGS : COMMON_ENCODINGS;
  const { encoding } = chardet.detect(sample, { includeEncodings, maxBytes: sample.length });
  if (!encoding && !isUtf8(sample)) throw new AdtopicError("BAD_INPUT", `${file.name} is not a text file`);
  if (encoding && !/^utf/i.test(encoding)) file.notice(`reading it as ${encoding}`);
  // The detector omits the byte order where there is a byte-order mark, and can mistake it where there is none.
  const utf16 = sample[0] === 0xfe || sample[0] === 0 ? "utf-16be" : "utf-16le";
  return encoding?.replace(/^utf-16.*/i, utf16) ?? "utf-8";
}

/** Detects UTF-16 with no byte-order mark: for ASCII text it is also valid UTF-8, but half of it is NULs. */
function hasManyNuls(bytes: Buffer): boolean {
  const start = bytes.subarray(0, 256);
  return start.filter((byte) => byte === 0).length * 4 > start.length;
}

/** The length of `bytes` without an incomplete UTF-8 sequence at its end. */
function lengthOfWholeCharacters(bytes: Buffer): number {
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
