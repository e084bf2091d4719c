import { extname } from "node:path";
import { oneOf } from "../../check-options.js";
import { AdtopicError } from "../../errors.js";
import { createDecoder, type TextFile, toUtf8 } from "./encoding.js";
import { collect, peek, prepend } from "./iterators.js";
import { holdInMemory, openInPlace, type RandomAccess } from "./random-access.js";
import { readBytes, type Source, sourceName } from "./source.js";
import type { ZipFiles } from "./zip.js";

export const INPUT_FORMATS = ["txt", "csv", "tsv", "jsonl", "json", "xml", "xlsx", "parquet"] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

export interface ReadOptions {
  /** Overrides what the file's name and content suggest. */
  inputFormat?: InputFormat;
  /** The encoding of text files, such as `windows-1251`. By default it is detected. */
  readonly encoding?: string;
  /** Told what a reader decided or left out, such as the columns that it uses. */
  onNotice?: (message: string) => void;
}

/** An opened source. */
export interface Input extends TextFile {
  /** `text` may be lines or a table; each reader decides by the column names that it knows. */
  readonly kind: "text" | "lines" | "delimited" | "json" | "xml" | "xlsx" | "parquet" | "zip" | "tar";
  /** The start of a text: at least its first line, unless that is very long. */
  readonly head: string;
  /** UTF-8, or the bytes of a `tar`. For `xlsx`, `parquet` and `zip`, reading them is an error. */
  readonly chunks: AsyncIterable<Buffer>;
  /** The files inside a workbook. */
  readonly files?: ZipFiles;
  /** The files of a zip archive that has several, by their paths. */
  readonly members?: ReadonlyMap<string, WithMember>;
  /** The content of a Parquet file. */
  readonly bytes?: RandomAccess;
  /** The columns that the user named, which help to choose among sheets. */
  readonly columns?: readonly string[];
}

/** Like `withInput`, for a file in an archive. A quiet one gives no notices. */
type WithMember = <T>(read: Reader<T>, options?: { isQuiet: boolean }) => AsyncIterable<T>;
type Reader<T> = (input: Input) => AsyncIterable<T>;
type Options = ReadOptions & Pick<Input, "columns">;

/** Where bytes come from. */
interface Origin {
  readonly name: string;
  /** Of a file that may be read in place. */
  readonly path?: string;
  /** The name of the archive that holds them. */
  readonly zipName?: string;
}

const HEAD_BYTES = 16 * 1024;

/** The first bytes, as Latin-1, of formats that cannot be read. */
const UNSUPPORTED_FORMATS: [signature: RegExp, advice: string][] = [
  [/^\xd0\xcf.\xe0\xa1\xb1/, "an old or password-protected Excel file; save it as .xlsx or CSV"],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!)/, "compressed, but not with gzip; unpack it first"],
  [/^(%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|SQLite format 3)/, "not a text file or a table"],
  [/^PARE[^\t\n\r -\xff]/, "an encrypted Parquet file; decrypt it first"],
];

/** Opens a source for `read`, and closes it however the reading ends. */
export function withInput<T>(source: Source, options: Options, read: Reader<T>): AsyncGenerator<T> {
  const path = typeof source === "string" && source !== "-" ? source : undefined;
  return withBytes({ name: sourceName(source), path }, readBytes(source), options, read);
}

/** Like `withInput`, for a reader that returns one value. */
export async function readWhole<T>(
  source: Source,
  options: ReadOptions,
  read: (input: Input) => Promise<T>,
): Promise<T> {
  async function* once(input: Input): AsyncGenerator<T> {
    yield await read(input);
  }
  const [value] = await collect(withInput(source, options, once));
  return value;
}

async function* withBytes<T>(
  origin: Origin,
  bytes: AsyncIterable<Buffer>,
  options: Options,
  read: Reader<T>,
): AsyncGenerator<T> {
  const iterator = bytes[Symbol.asyncIterator]();
  let access: RandomAccess | undefined;
  const openAccess = async (signature: Buffer, chunks: AsyncIterable<Buffer>) => {
    access = origin.path === undefined ? undefined : await openInPlace(origin.path, signature);
    access ??= await holdInMemory(origin.name, chunks);
    return access;
  };
  try {
    const input = await openInput(origin, prepend([], iterator), options, openAccess);
    if (input.members?.size !== 1) yield* read(input);
    else for (const withMember of input.members.values()) yield* withMember(read);
  } finally {
    await iterator.return?.();
    await access?.close();
  }
}

async function openInput(
  { name, zipName }: Origin,
  stream: AsyncIterable<Buffer>,
  options: Options,
  openAccess: (signature: Buffer, chunks: AsyncIterable<Buffer>) => Promise<RandomAccess>,
): Promise<Input> {
  const { encoding, inputFormat, onNotice, columns } = options;
  // Checks the encoding's name first, so that a wrong one is refused even for a workbook, which ignores it.
  if (encoding !== undefined) await createDecoder(encoding);
  oneOf("inputFormat", inputFormat, INPUT_FORMATS);
  const said = new Set<string>();
  const notice = (message: string) => {
    if (!said.has(message)) onNotice?.(`${name}: ${message}`);
    said.add(message);
  };
  const file = { name, encoding, notice, columns };
  const extension = extname(name.replace(/\.gz$/i, "")).slice(1).toLowerCase();
  const isArchive = ["tar", "tgz", "xlsx", "parquet"].includes(extension);
  const [start, bytes] = await peek(stream, (head) => (isArchive ? head.length >= 512 : hasLine(head)));
  const signature = start.toString("latin1", 0, 512);
  const binary = { ...file, head: "", chunks: noText(file) };
  // A Parquet file's first page or its metadata starts with a control character.
  if (/^PAR1[^\t\n\r -\xff]/.test(signature))
    return { ...binary, kind: "parquet", bytes: await openAccess(start.subarray(0, 4), bytes) };
  if (signature.startsWith("PK\x03\x04")) {
    // The size limit would not hold for an archive inside an archive.
    if (zipName)
      throw inputError(
        { name: zipName },
        "is neither an xlsx workbook nor a zip of plain tables; unpack it first",
      );
    const files = await (await import("./zip.js")).openZip(
      name,
      await openAccess(start.subarray(0, 4), bytes),
    );
    if (files.has("xl/workbook.xml")) return { ...binary, kind: "xlsx", files };
    const members = new Map<string, WithMember>();
    for (const [path, open] of files) {
      members.set(path, (read, { isQuiet } = { isQuiet: false }) => {
        const own = { ...options, onNotice: isQuiet ? undefined : onNotice };
        return withBytes({ name: `${name}/${path}`, zipName: name }, open(), own, read);
      });
    }
    return { ...binary, kind: "zip", members };
  }
  if (/^ustar(\0| {2}\0)/.test(signature.slice(257)))
    return { ...file, kind: "tar", head: "", chunks: bytes };
  const unsupported = UNSUPPORTED_FORMATS.find(([pattern]) => pattern.test(signature));
  if (unsupported) throw inputError(file, `is ${unsupported[1]}`);
  if ((inputFormat ?? extension) === "parquet")
    throw inputError(file, "does not start as a Parquet file does");

  const [first, chunks] = await peek(toUtf8(bytes, file), hasLine);
  const head = first.toString("utf8", 0, HEAD_BYTES);
  return {
    ...file,
    kind: inputFormat === "txt" ? "lines" : kindOf(inputFormat ?? extension, head),
    head,
    chunks,
  };
}

function noText(file: Pick<Input, "name">): AsyncIterable<Buffer> {
  const next = () => Promise.reject(inputError(file, "is not a text file"));
  return { [Symbol.asyncIterator]: () => ({ next }) };
}

/** The same text, once its head is full. `withInput` waits only for the first line. */
export async function withLongHead(input: Input): Promise<Input> {
  const [head, chunks] = await peek(input.chunks, ({ length }) => length >= HEAD_BYTES);
  return { ...input, head: head.toString("utf8", 0, HEAD_BYTES), chunks };
}

function hasLine(head: Buffer): boolean {
  // In UTF-16, a short first line is too little to tell the byte order by.
  return head.length >= HEAD_BYTES || (head.includes(0x0a) && (head.length >= 256 || !head.includes(0)));
}

/** A text's kind by its file's extension, or else by its content. */
function kindOf(extension: string, head: string): Input["kind"] {
  if (["csv", "tsv", "tab"].includes(extension)) return "delimited";
  if (["json", "jsonl", "ndjson"].includes(extension)) return "json";
  if (extension === "xml" || /^\s*<(\?xml|rss|feed|RDF)\b/.test(head)) return "xml";
  // One ad that looks like JSON is not enough: every line must start as a line of JSON could.
  const startsAsJson = /^\s*(\{\s*("|$)|\[\s*([{"]|$))/.test(head);
  return startsAsJson && !/^[ \t]*[^\s"[\]{},]/m.test(head) ? "json" : "text";
}

/** An error about the input as a whole. `problem` follows its name. */
export function inputError(input: Pick<Input, "name">, problem: string): AdtopicError {
  return new AdtopicError("BAD_INPUT", `${input.name} ${problem}`);
}

/** An error about one line of the input. */
export function lineError(input: Pick<Input, "name">, line: number, problem: string): AdtopicError {
  return new AdtopicError("BAD_INPUT", `${input.name}, line ${line}: ${problem}`);
}

/** Quotes users' text inside a one-line message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 79)}…` : text);
}
