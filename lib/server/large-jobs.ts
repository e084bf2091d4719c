// The requests that would hold up the event loop. They run on a thread, where the long ones take turns.

import { Readable } from "node:stream";
import { setImmediate as giveWay } from "node:timers/promises";
import { Job } from "../api/job.js";
import { oneOf } from "../check-options.js";
import { resolveOptions } from "../classify/options.js";
import { AdtopicError } from "../errors.js";
import { INPUT_FORMATS, type InputFormat } from "../io/bytes/input.js";
import { mebibytes } from "../io/bytes/limits.js";
import { packAds } from "../io/read/ad-objects.js";
import { readAds } from "../io/read/ads.js";
import type { Answer } from "./answer.js";
import { type Query, readQuery } from "./fields.js";
import { MAX_FILE_ROWS, MAX_RESULT_BYTES } from "./limits.js";
import { readClassify, readMatch } from "./requests.js";
import { CLASSIFY_FILE } from "./schemas.js";
import type { Service } from "./service.js";

export interface LargeRequest {
  readonly job: keyof typeof LARGE_JOBS;
  readonly body: Uint8Array;
  readonly query: Query;
}

interface FileOptions {
  readonly name?: string;
  readonly inputFormat?: InputFormat;
  readonly column?: string[];
  readonly minConfidence?: number;
}

const ADS_PER_TURN = 1024;
const BYTES_PER_TURN = 2 ** 16;

export const LARGE_JOBS = { classify, classifyFile, match };

async function classify({ loaded }: Service, body: Uint8Array): Promise<Answer> {
  const { ads, ...options } = readClassify(body);
  const job = new Job(loaded, {
    ...resolveOptions(options, loaded.contents.classifier.expansion),
    format: "json",
  });
  const parts = [Buffer.from('{"results":'), job.writer.head()];
  for (let from = 0; from < ads.length; from += ADS_PER_TURN) {
    if (from > 0) await giveWay();
    const chunk = ads.slice(from, from + ADS_PER_TURN);
    parts.push(job.run(packAds(chunk), from + 1));
  }
  return {
    status: 200,
    body: Buffer.concat([...parts, job.writer.tail(), Buffer.from("}")]),
    ads: ads.length,
  };
}

async function match(service: Service, body: Uint8Array): Promise<Answer> {
  const request = readMatch(body);
  return service.match(request, request.ads && (await service.model.indexAds(request.ads)));
}

/** The file as CSV with the results beside its own columns, and how many of its ads each category has. */
async function classifyFile({ loaded }: Service, body: Uint8Array, query: Query): Promise<Answer> {
  const { name = "the file", column, inputFormat, ...options } = readQuery<FileOptions>(query, CLASSIFY_FILE);
  const job = new Job(loaded, {
    ...resolveOptions(options, loaded.contents.classifier.expansion),
    format: "csv",
  });
  const notices: string[] = [];
  const batches = readAds(
    { name, stream: Readable.from(piecesOf(body)) },
    {
      columns: column,
      inputFormat: oneOf("inputFormat", inputFormat, INPUT_FORMATS),
      keepColumns: true,
      onNotice: (notice) => notices.push(notice),
    },
  );
  const parts: Uint8Array[] = [];
  const counts = new Map<number, number>();
  let rows = 0;
  let bytes = 0;
  for await (const batch of batches) {
    if (rows === 0) parts.push(job.writer.head(batch));
    const part = job.run(batch, rows + 1);
    parts.push(part);
    const { count, found, nodes } = job.answers;
    for (let ad = 0; ad < count; ad++)
      if (found[ad] > 0) counts.set(nodes[ad], (counts.get(nodes[ad]) ?? 0) + 1);
    rows += count;
    bytes += part.length;
    if (rows > MAX_FILE_ROWS || bytes > MAX_RESULT_BYTES) {
      const limits = `${MAX_FILE_ROWS} rows or ${mebibytes(MAX_RESULT_BYTES)} of results`;
      throw new AdtopicError("LIMIT_EXCEEDED", `${name} has over ${limits}; use "adtopic classify" for it`);
    }
    await giveWay();
  }
  if (rows === 0) throw new AdtopicError("BAD_INPUT", `${name} has no ads`);
  const topics = [...counts]
    .sort(([left, many], [right, more]) => more - many || left - right)
    .map(([node, count]) => ({ ...loaded.taxonomy.category(node), count }));
  const csv = Buffer.concat(parts).toString();
  return { status: 200, body: Buffer.from(JSON.stringify({ rows, topics, notices, csv })), ads: rows };
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += BYTES_PER_TURN) yield bytes.subarray(at, at + BYTES_PER_TURN);
}
