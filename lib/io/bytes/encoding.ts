import { isAscii, isUtf8, transcode } from "node:buffer";
import { AdtopicError } from "../../errors.js";
import type { Input } from "./input.js";

const BYTE_ORDER_MARK = Buffer.from("\ufeff");

const USUAL_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "windows-1252"];
const OTHER_ENCODINGS = [1250, 1251, 1253, 1254, 1255, 1256, 932, 949]
  .map((page) => `cp${page}`)
  .concat("gb18030", "big5", "mac-roman");
/** With fewer bytes beyond ASCII, a stray £ or é passes for a letter of any code page. */
const EVIDENCE_FOR_OTHERS = 10;

type Reporter = Pick<Input, "name" | "notice">;

/** Gives a text as chunks of valid UTF-8 that hold whole characters, with no byte-order mark. */
export async function* toUtf8(chunks: AsyncIterable<Buffer>, input: Reporter): AsyncGenerator<Buffer> {
  let decoder: Decoder | undefined;
  let rest: Buffer = Buffer.alloc(0);
  let atStart = true;
  let wasUtf8 = false;
  for await (const chunk of chunks) {
    const bytes = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
    const whole = bytes.subarray(0, wholeCharacters(bytes));
    if (!decoder && (!isUtf8(whole) || (atStart && isFullOfNuls(whole)))) {
      decoder = await createDecoder(bytes, wasUtf8 || isMostlyUtf8(bytes), input);
    }
    rest = bytes.subarray(decoder ? bytes.length : whole.length);
    wasUtf8 ||= !isAscii(whole);
    const text = decoder ? Buffer.from(decoder.write(bytes)) : whole;
    if (text.length === 0) continue;
    yield atStart && text.subarray(0, 3).equals(BYTE_ORDER_MARK) ? text.subarray(3) : text;
    atStart = false;
  }
  if (rest.length > 0) decoder = await createDecoder(rest, wasUtf8, input);
  const last = decoder ? decoder.write(rest) + (decoder.end() ?? "") : "";
  if (last) yield Buffer.from(last);
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

async function createDecoder(sample: Buffer, wasUtf8: boolean, input: Reporter): Promise<Decoder> {
  const [{ chardet }, { getDecoder }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  const hasEvidence = sample.filter((byte) => byte > 0x7f).length >= EVIDENCE_FOR_OTHERS;
  const includeEncodings = hasEvidence ? [...USUAL_ENCODINGS, ...OTHER_ENCODINGS] : USUAL_ENCODINGS;
  const { encoding } = wasUtf8
    ? { encoding: "utf-8" }
    : chardet.detect(sample, { includeEncodings, maxBytes: sample.length });
  if (encoding === null && !isUtf8(sample))
    throw new AdtopicError("BAD_INPUT", `${input.name} is not a text file`);
  if (encoding === "utf-8" && !isUtf8(sample))
    input.notice("some bytes are not UTF-8, and are read as \ufffd");
  if (encoding && !/^utf/i.test(encoding)) input.notice(`reading it as ${encoding}`);
  // The detector's name leaves out a marked text's byte order, and can mistake an unmarked one's.
  const utf16 = sample[0] === 0xfe || sample[0] === 0 ? "utf-16be" : "utf-16le";
  return getDecoder((/^utf-16/i.test(encoding ?? "") ? utf16 : (encoding ?? "utf-8")) as "utf8");
}

/** The detector rules UTF-8 out for one stray byte, and old dumps and logs have a few. */
function isMostlyUtf8(bytes: Buffer): boolean {
  const beyondAscii = bytes.toString().replace(/\p{ASCII}+/gu, "");
  return beyondAscii.replaceAll("\ufffd", "").length * 4 > beyondAscii.length * 3;
}

/** UTF-16 of ASCII with no byte-order mark is valid UTF-8 too. */
function isFullOfNuls(bytes: Buffer): boolean {
  const start = bytes.subarray(0, 256);
  return start.filter((byte) => byte === 0).length * 4 > start.length;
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

/** The reverse of `decode`, and quick for the same reason. */
export function encode(text: string): Buffer {
  // V8 answers this at once for a string that it stores in one byte a character.
  if (!/[\u0100-\uffff]/.test(text)) return Buffer.from(text);
  return transcode(Buffer.from(text.toWellFormed(), "utf16le"), "utf16le", "utf8");
}
