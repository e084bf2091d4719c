import { extname } from "node:path";
import { AdtopicError } from "../../errors.js";
import { createDecoder, type TextFile, toUtf8 } from "./encoding.js";
import { collect, peek } from "./iterators.js";
import { readBytes, type Source, sourceName } from "./source.js";
import type { ZipFiles } from "./zip.js";

export const INPUT_FORMATS = ["txt", "csv", "tsv", "jsonl", "json", "xml", "xlsx"] as const;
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
  readonly kind: "text" | "lines" | "delimited" | "json" | "xml" | "xlsx" | "tar";
  /** The start of a text: at least its first line, unless that is very long. */
  readonly head: string;
  /** UTF-8, unless the kind is `xlsx` or `tar`. */
  readonly chunks: AsyncIterable<Buffer>;
  /** The files inside a workbook. */
  readonly files?: ZipFiles;
}

const HEAD_BYTES = 16 * 1024;

/** The first bytes, as Latin-1, of formats that cannot be read. */
const UNSUPPORTED_FORMATS: [signature: RegExp, advice: string][] = [
  [/^\xd0\xcf.\xe0\xa1\xb1/, "an old or password-protected Excel file; save it as .xlsx or CSV"],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!)/, "compressed, but not with gzip; unpack it first"],
  [/^(%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|SQLite format 3|PAR1[^ -~])/, "not a text file or a table"],
];

/** Opens a source for `read`, and closes it however the reading ends. */
export async function* withInput<T>(
  source: Source,
  options: ReadOptions,
  read: (input: Input) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const bytes = readBytes(source);
  try {
    yield* read(await openInput(sourceName(source), bytes, options));
  } finally {
    await bytes.return(undefined);
  }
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

async function openInput(
  name: string,
  stream: AsyncIterable<Buffer>,
  options: ReadOptions,
  zipName?: string,
): Promise<Input> {
  const { encoding, inputFormat, onNotice } = options;
  // Checks the encoding's name first, so that a wrong one is refused even for a workbook, which ignores it.
  if (encoding !== undefined) await createDecoder(encoding);
  const said = new Set<string>();
  const notice = (message: string) => {
    if (!said.has(message)) onNotice?.(`${name}: ${message}`);
    said.add(message);
  };
  const file = { name, encoding, notice };
  const extension = extname(name.replace(/\.gz$/i, "")).slice(1).toLowerCase();
  const isArchive = ["tar", "tgz", "xlsx"].includes(extension);
  const [start, bytes] = await peek(stream, (head) => (isArchive ? head.length >= 512 : hasLine(head)));
  const signature = start.toString("latin1", 0, 512);
  if (signature.startsWith("PK\x03\x04")) {
    // An archive inside an archive is refused, because the size limit would not hold for it.
    const files: ZipFiles = zipName ? new Map() : await (await import("./zip.js")).openZip(name, bytes);
    if (files.has("xl/workbook.xml")) return { ...file, kind: "xlsx", head: "", chunks: bytes, files };
    const [only] = files;
    if (files.size === 1) return openInput(`${name}/${only[0]}`, only[1](), options, name);
    const problem = "is neither an xlsx workbook nor one zipped text file; unpack it first";
    throw inputError({ name: zipName ?? name }, problem);
  }
  if (/^ustar(\0| {2}\0)/.test(signature.slice(257)))
    return { ...file, kind: "tar", head: "", chunks: bytes };
  const unsupported = UNSUPPORTED_FORMATS.find(([pattern]) => pattern.test(signature));
  if (unsupported) throw inputError(file, `is ${unsupported[1]}`);

  const [first, chunks] = await peek(toUtf8(bytes, file), hasLine);
  const head = first.toString("utf8", 0, HEAD_BYTES);
  return {
    ...file,
    kind: inputFormat === "txt" ? "lines" : kindOf(inputFormat ?? extension, head),
    head,
    chunks,
  };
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
