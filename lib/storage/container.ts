// A model file is a header, a JSON manifest and aligned sections. docs/format.md describes it.
import { crc32 } from "node:zlib";
import { type ArrayType, type NumberArray, roundUp } from "../arrays.js";
import { AdtopicError } from "../errors.js";

export const FORMAT_VERSION = 2;
const MAX_BYTES = 2 ** 32 - 1;
export const HEADER_SIZE = 64;

const MAGIC = "ADTOPIC\n";
const CHECKSUM_AT = 8;
const VERSION_AT = 12;
const SIZE_AT = 16;
const MANIFEST_SIZE_AT = 20;
const ALIGNMENT = 64;

const ARRAY_TYPES: Record<string, ArrayType<NumberArray>> = {
  i8: Int8Array,
  u8: Uint8Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
};

/** What stands for a typed array in the manifest. `offset` counts from the first section. */
interface Section {
  readonly $section: string;
  readonly offset: number;
  readonly length: number;
}

export function damaged(problem: string): AdtopicError {
  return new AdtopicError("MODEL_DAMAGED", `the model is damaged: ${problem}`);
}

function padded(bytes: Uint8Array): Uint8Array[] {
  return [bytes, new Uint8Array(roundUp(bytes.length, ALIGNMENT) - bytes.length)];
}

/** The pieces of the file that holds `contents`, a tree of JSON values and typed arrays. */
export function encode(contents: unknown): Uint8Array[] {
  const sections: Uint8Array[] = [];
  let offset = 0;
  const manifest = Buffer.from(
    JSON.stringify(
      withSections(contents, (array) => {
        const type = Object.keys(ARRAY_TYPES).find((name) => array instanceof ARRAY_TYPES[name]) as string;
        const section = { $section: type, offset, length: array.length };
        sections.push(...padded(new Uint8Array(array.buffer, array.byteOffset, array.byteLength)));
        offset += roundUp(array.byteLength, ALIGNMENT);
        return section;
      }),
    ),
  );

  const size = HEADER_SIZE + roundUp(manifest.length, ALIGNMENT) + offset;
  if (size > MAX_BYTES) throw new AdtopicError("LIMIT_EXCEEDED", "the model would pass the limit of 4 GiB");
  const header = Buffer.alloc(HEADER_SIZE);
  header.write(MAGIC);
  header.writeUInt32LE(FORMAT_VERSION, VERSION_AT);
  header.writeUInt32LE(size, SIZE_AT);
  header.writeUInt32LE(manifest.length, MANIFEST_SIZE_AT);
  // Node's crc32 starts afresh when it is given an empty array.
  const body = [...padded(manifest), ...sections].filter((piece) => piece.length > 0);
  header.writeUInt32LE(
    body.reduce((sum, piece) => crc32(piece, sum), crc32(header.subarray(VERSION_AT))),
    CHECKSUM_AT,
  );
  return [header, ...body];
}

function withSections(value: unknown, store: (array: NumberArray) => Section): unknown {
  if (ArrayBuffer.isView(value)) return store(value as NumberArray);
  if (Array.isArray(value)) return value.map((item) => withSections(item, store));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withSections(item, store)]));
}

/** Refuses what is not a model of `size` bytes, before any memory is spent on it. */
export function checkHeader(header: Buffer, size: number): void {
  if (header.toString("latin1", 0, MAGIC.length) !== MAGIC) {
    throw new AdtopicError("MODEL_DAMAGED", "not an adtopic model, or a damaged one");
  }
  const expected = header.readUInt32LE(SIZE_AT);
  if (size < HEADER_SIZE || size !== expected)
    throw damaged(`it has ${size} bytes and should have ${expected}`);
}

export function readHeader(buffer: ArrayBufferLike): { version: number; checksum: number } {
  const file = Buffer.from(buffer);
  return { version: file.readUInt32LE(VERSION_AT), checksum: file.readUInt32LE(CHECKSUM_AT) };
}

export function checkBytes(buffer: ArrayBufferLike): void {
  const file = Buffer.from(buffer);
  checkHeader(file, file.length);
  if (crc32(file.subarray(VERSION_AT)) !== file.readUInt32LE(CHECKSUM_AT))
    throw damaged("its checksum is wrong");
  const { version } = readHeader(buffer);
  if (version > FORMAT_VERSION) {
    throw new AdtopicError(
      "MODEL_TOO_NEW",
      `the model has format version ${version}; upgrade adtopic to open it`,
    );
  }
}

/** The contents of a file, with its sections as views of `buffer`. */
export function decode(buffer: ArrayBufferLike): unknown {
  const file = Buffer.from(buffer);
  const manifestEnd = HEADER_SIZE + file.readUInt32LE(MANIFEST_SIZE_AT);
  const base = roundUp(manifestEnd, ALIGNMENT);
  try {
    return JSON.parse(file.toString("utf8", HEADER_SIZE, manifestEnd), (_, value) => {
      if (value?.$section === undefined) return value;
      const { $section, offset, length } = value as Section;
      return new ARRAY_TYPES[$section](buffer, base + offset, length);
    });
  } catch {
    throw damaged("its manifest is malformed");
  }
}
