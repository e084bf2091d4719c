import { statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { extract } from "tar-stream";
import { AdtopicError } from "../../../errors.js";
import { toUtf8 } from "../../bytes/encoding.js";
import type { Input } from "../../bytes/input.js";
import { type LineBlock, readLineBlocks, splitLines } from "../../bytes/lines.js";
import { readBytes, type Source } from "../../bytes/source.js";
import type { DirectoryBlock } from "./entries.js";

const SITES = /(^|\/)[^./][^/]*-c\.tsv$/;
const CATEGORIES = /(^|\/)[^./][^/]*-s\.tsv$/;

interface MemberBlock {
  readonly member: string;
  readonly block: LineBlock;
}

/**
 * Streams Curlie's archive. Sites come before the categories that they refer to, so a file is read twice,
 * and a pipe's sites wait in memory.
 */
export async function* readCurlie(source: Source, input: Input): AsyncGenerator<DirectoryBlock> {
  const canReread = typeof source === "string" && source !== "-" && statSync(source).isFile();
  const paths = new Map<string, string>();
  const waiting: MemberBlock[] = [];
  for await (const lines of readMembers(
    input,
    input.chunks,
    canReread ? [CATEGORIES] : [CATEGORIES, SITES],
  )) {
    if (SITES.test(lines.member)) {
      waiting.push(lines);
      continue;
    }
    const categories = rowsOf(lines.block).map(({ cells: [id, path = ""], line }) => ({
      id,
      path,
      description: "",
      line,
    }));
    // Copied, as a slice would keep its whole block alive.
    for (const { id, path } of categories) paths.set(id, Buffer.from(path).toString());
    yield { categories, sites: [] };
  }
  if (paths.size === 0) {
    throw new AdtopicError(
      "BAD_INPUT",
      `${input.name} is a tar archive, but not Curlie's: it has no *-s.tsv`,
    );
  }

  let lost = 0;
  let firstLost = "";
  for await (const { member, block } of canReread
    ? readMembers(input, readBytes(source), [SITES])
    : waiting) {
    const sites: DirectoryBlock["sites"] = [];
    for (const { cells, line } of rowsOf(block)) {
      const path = cells.length >= 4 ? paths.get(cells[cells.length - 1].trim()) : undefined;
      if (path !== undefined)
        sites.push({ path, url: cells[0], title: cells[1], description: cells.slice(2, -1).join(" "), line });
      else if (lost++ === 0) firstLost = `line ${line} of ${member}`;
    }
    yield { categories: [], sites };
  }
  // Nobody can mend a published dump, so its broken rows do not stop a build.
  if (lost > 0)
    input.notice(`left out ${lost} of its rows, broken or of an unknown category; the first is ${firstLost}`);
}

function rowsOf(block: LineBlock): { cells: string[]; line: number }[] {
  return splitLines(block).flatMap((text, index) =>
    text.trim() ? { cells: text.split("\t"), line: block.firstLine + index } : [],
  );
}

async function* readMembers(
  input: Input,
  archive: AsyncIterable<Buffer>,
  wanted: RegExp[],
): AsyncGenerator<MemberBlock> {
  const entries = extract();
  // A failure of either stream surfaces in the loop below.
  pipeline(Readable.from(archive, { objectMode: false }), entries, () => {});
  try {
    for await (const entry of entries) {
      const member = entry.header.name;
      if (!wanted.some((pattern) => pattern.test(member))) {
        entry.resume();
        continue;
      }
      const file = { name: `${input.name}/${member}`, head: "", notice: input.notice };
      for await (const block of readLineBlocks({
        ...file,
        chunks: toUtf8(entry as AsyncIterable<Buffer>, file),
      })) {
        yield { member, block };
      }
    }
  } catch (cause) {
    if (cause instanceof AdtopicError) throw cause;
    throw new AdtopicError(
      "BAD_INPUT",
      `${input.name} is a damaged tar archive: ${(cause as Error).message}`,
      { cause },
    );
  }
}
