import { extname } from "node:path";
import { AdtopicError } from "../../errors.js";
import { isBinaryFormat } from "./table.js";

const FORMATS = {
  csv: ["csv"],
  tsv: ["tsv", "tab"],
  json: ["json"],
  jsonl: ["jsonl", "ndjson"],
  parquet: ["parquet", "parq", "pq"],
  xlsx: ["xlsx"],
};
type FileFormat = keyof typeof FORMATS;

/** The endings of formats that are not written. */
const OTHER_FORMATS = [
  "xls xlsb xlsm xlt xltm xltx ods fods numbers",
  "arrow avro feather ipc orc h5 hdf5 npy npz pickle pkl rds dta sav sas7bdat rdata mat lance psv",
  "accdb db dbf duckdb mdb sql sqlite sqlite3",
  "atom bson cbor msgpack rss geojson toml xml yaml yml",
  "doc docx htm html md odt pdf ppt pptx rtf xhtml gif jpeg jpg png svg tif tiff",
  "7z br bz2 gzip lz lz4 lzma rar snappy tar tbz2 tgz txz xz z zip zst zstd",
].flatMap((group) => group.split(" "));

export function isGzipPath(path: unknown): boolean {
  return typeof path === "string" && /\.gz$/i.test(path);
}

/** In lower case, without the dot. A final `.gz` is passed over. */
function endingOf(path: string): string {
  return extname(path.replace(/\.gz$/i, "")).slice(1).toLowerCase();
}

function formatOfEnding(ending: string): FileFormat | undefined {
  return (Object.keys(FORMATS) as FileFormat[]).find((format) => FORMATS[format].includes(ending));
}

export function formatOfPath(path: unknown): FileFormat | undefined {
  return typeof path === "string" ? formatOfEnding(endingOf(path)) : undefined;
}

/** Whether a path's ending names any format of results, documents or archives. */
export function namesFormat(path: string): boolean {
  const ending = endingOf(path);
  return isGzipPath(path) || formatOfEnding(ending) !== undefined || OTHER_FORMATS.includes(ending);
}

/**
 * The format `asked` for, or else the one that the ending of `out` names, if any. One text format may stand in for
 * another, as `openrtb` does in a `.jsonl` file. Any other mismatch would make a file that does not open.
 */
export function outputFormat<Format extends string>(
  out: unknown,
  asked?: Format,
): Format | FileFormat | undefined {
  if (typeof out !== "string") return asked;
  const ending = endingOf(out);
  const refusal = (problem: string) => new AdtopicError("INVALID_OPTION", `cannot write ${out}: ${problem}`);
  if (OTHER_FORMATS.includes(ending)) {
    const endings = Object.keys(FORMATS).map((format) => `.${format}`);
    throw refusal(`adtopic writes no .${ending} files; it writes ${endings.join(", ")}, also with .gz`);
  }
  const named = formatOfEnding(ending);
  if (asked && named && asked !== named && (isBinaryFormat(asked) || isBinaryFormat(named)))
    throw refusal(`its ending says ${named}, but the format asked for is ${asked}`);
  return asked ?? named;
}
