import { extname } from "node:path";
import { AdtopicError } from "../../errors.js";
import { toUtf8 } from "./encoding.js";
import { type NoticeOptions, readBytes, type Source, sourceName } from "./source.js";
import { close, peek } from "./streams.js";

export const INPUT_FORMATS = ["txt", "csv", "tsv", "jsonl", "json", "xml", "xlsx"] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

export interface ReadOptions extends NoticeOptions {
  /** Overrides what the file's name and content suggest. */
  inputFormat?: InputFormat;
}

/** An opened source. */
export interface Input {
  readonly name: string;
  /** `text` may be lines or a table; each reader decides by the column names that it knows. */
  readonly kind: "text" | "lines" | "delimited" | "json" | "xml" | "xlsx" | "tar";
  /** The start of a text: at least its first line, unless that is very long. */
  readonly head: string;
  /** UTF-8, unless the kind is `xlsx` or `tar`. */
  readonly chunks: AsyncIterable<Buffer>;
  notice(message: string): void;
}

const HEAD_BYTES = 16 * 1024;

const KINDS = new Map<string, Input["kind"]>([
  ["csv", "delimited"],
  ["tsv", "delimited"],
  ["tab", "delimited"],
  ["json", "json"],
  ["jsonl", "json"],
  ["ndjson", "json"],
  ["xml", "xml"],
]);

/** How files start that we cannot read, as Latin-1. */
const FOREIGN_FILES: [signature: RegExp, advice: string][] = [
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
    await close(bytes);
  }
}

/** Like `withInput`, for a reader that returns one value. */
export async function readWhole<T>(
  source: Source,
  options: ReadOptions,
  read: (input: Input) => Promise<T>,
): Promise<T> {
  const bytes = readBytes(source);
  try {
    return await read(await openInput(sourceName(source), bytes, options));
  } finally {
    await close(bytes);
  }
}

async function openInput(name: string, stream: AsyncIterable<Buffer>, options: ReadOptions): Promise<Input> {
  const said = new Set<string>();
  const notice = (message: string) => {
    if (!said.has(message)) options.onNotice?.(`${name}: ${message}`);
    said.add(message);
  };
  const extension = extname(name.replace(/\.gz$/i, "")).slice(1).toLowerCase();
  const isArchive = ["tar", "tgz", "xlsx"].includes(extension);
  const [start, bytes] = await peek(stream, (head) => (isArchive ? head.length >= 512 : hasLine(head)));
  const signature = start.toString("latin1", 0, 512);
  if (signature.startsWith("PK\x03\x04")) {
    const { isWorkbook, content, path } = await (await import("./zip.js")).openZip(name, bytes);
    if (isWorkbook) return { name, kind: "xlsx", head: "", chunks: content, notice };
    return openInput(`${name}/${path}`, content, options);
  }
  if (/^ustar(\0| {2}\0)/.test(signature.slice(257)))
    return { name, kind: "tar", head: "", chunks: bytes, notice };
  const foreign = FOREIGN_FILES.find(([pattern]) => pattern.test(signature));
  if (foreign) throw new AdtopicError("BAD_INPUT", `${name} is ${foreign[1]}`);

  const [first, chunks] = await peek(toUtf8(bytes, { name, notice }), hasLine);
  const head = first.toString("utf8", 0, HEAD_BYTES);
  const kind =
    options.inputFormat === "txt" ? "lines" : (KINDS.get(options.inputFormat ?? extension) ?? sniff(head));
  return { name, kind, head, chunks, notice };
}

function hasLine(head: Buffer): boolean {
  // In UTF-16, a short first line is too little to tell the byte order by.
  return head.length >= HEAD_BYTES || (head.includes(0x0a) && (head.length >= 256 || !head.includes(0)));
}

/** What a text's content shows it to be. One ad that looks like JSON does not make the others JSON. */
function sniff(head: string): Input["kind"] {
  const startsAsJson = /^\s*(\{\s*("|$)|\[\s*([{"]|$))/.test(head);
  if (startsAsJson && !/^[ \t]*[^\s"[\]{},]/m.test(head)) return "json";
  return /^\s*<(\?xml|rss|feed|RDF)\b/.test(head) ? "xml" : "text";
}

/** An error about one line of the input. */
export function lineError(input: Pick<Input, "name">, line: number, problem: string): AdtopicError {
  return new AdtopicError("BAD_INPUT", `${input.name}, line ${line}: ${problem}`);
}

/** Quotes users' text inside a one-line message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 79)}…` : text);
}
