import { statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { extract } from "tar-stream";
import { toUtf8 } from "../../bytes/encoding.js";
import { type Input, inputError } from "../../bytes/input.js";
import { readLines } from "../../bytes/lines.js";
import { damagedError, readBytes, type Source } from "../../bytes/source.js";
import type { DirectoryEntry } from "./entry.js";

const SITES = /(^|\/)[^./][^/]*-c\.tsv$/;
const CATEGORIES = /(^|\/)[^./][^/]*-s\.tsv$/;

interface MemberBlock {
  readonly member: string;
  readonly lines: { text: string; line: number }[];
}

/**
 * Streams Curlie's archive. Sites come before the categories that they refer to, so a file is read twice,
 * and a pipe's sites wait in memory.
 */
export async function* readCurlie(source: Source, input: Input): AsyncGenerator<DirectoryEntry[]> {
  const canReread = typeof source === "string" && source !== "-" && statSync(source).isFile();
  const paths = new Map<string, string>();
  const waiting: MemberBlock[] = [];
  const wanted = canReread ? [CATEGORIES] : [CATEGORIES, SITES];
  for await (const block of readMembers(input, input.chunks, wanted)) {
    if (SITES.test(block.member)) {
      waiting.push(block);
      continue;
    }
    yield block.lines.map(({ text, line }) => {
      const [id, path = ""] = text.split("\t");
      // Copied, as a V8 substring would keep the whole block's string in memory.
      paths.set(id, Buffer.from(path).toString());
      return { id, path, line };
    });
  }
  if (paths.size === 0) throw inputError(input, "is a tar archive, but not Curlie's: it has no *-s.tsv");

  let lost = 0;
  let firstLost = "";
  const siteBlocks = canReread ? readMembers(input, readBytes(source), [SITES]) : waiting;
  for await (const { member, lines } of siteBlocks) {
    const sites: DirectoryEntry[] = [];
    for (const { text, line } of lines) {
      const cells = text.split("\t");
      const path = cells.length >= 4 ? paths.get(cells[cells.length - 1].trim()) : undefined;
      if (path !== undefined)
        sites.push({ path, url: cells[0], title: cells[1], description: cells.slice(2, -1).join(" "), line });
      else if (lost++ === 0) firstLost = `line ${line} of ${member}`;
    }
    yield sites;
  }
  // Users cannot fix a published dump, so its broken rows do not stop a build.
  if (lost > 0)
    input.notice(`left out ${lost} of its rows, broken or of an unknown category; the first is ${firstLost}`);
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
      const file = { ...input, name: `${input.name}/${member}` };
      const chunks = toUtf8(entry as AsyncIterable<Buffer>, file);
      for await (const lines of readLines({ ...file, chunks })) yield { member, lines };
    }
  } catch (cause) {
    throw damagedError(input.name, "tar archive", cause);
  }
}
