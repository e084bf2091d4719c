// The requests that would hold up the event loop. They run on a thread, where the long ones take turns.

import { Readable, Writable } from "node:stream";
import { oneOf } from "../check-options.js";
import { AdtopicError } from "../errors.js";
import { INPUT_FORMATS, type InputFormat } from "../io/bytes/input.js";
import { mebibytes } from "../io/bytes/limits.js";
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

const BYTES_PER_TURN = 2 ** 16;

export const LARGE_JOBS = { classify, classifyFile, match };

/** Gathers what is written, and lets other requests run after each piece. */
function collector(parts: Uint8Array[]): Writable {
  return new Writable({
    write: (part, _, done) => {
      parts.push(part);
      setImmediate(done);
    },
  });
}

async function classify({ model }: Service, body: Uint8Array): Promise<Answer> {
  const { ads, ...options } = readClassify(body);
  const parts = [Buffer.from('{"results":')];
  await model.classifyFile(ads, { ...options, format: "json", threads: 1, out: collector(parts) });
  return { status: 200, body: Buffer.concat([...parts, Buffer.from("}")]), ads: ads.length };
}

async function match(service: Service, body: Uint8Array): Promise<Answer> {
  const request = readMatch(body);
  return service.match(request, request.ads && (await service.model.indexAds(request.ads)));
}

/** The file as CSV with the results beside its own columns, and how many of its ads each category has. */
async function classifyFile({ model }: Service, body: Uint8Array, query: Query): Promise<Answer> {
  const { name = "the file", column, inputFormat, ...options } = readQuery<FileOptions>(query, CLASSIFY_FILE);
  const notices: string[] = [];
  const parts: Uint8Array[] = [];
  const { rows, topics } = await model.classifyFile(
    { name, stream: Readable.from(piecesOf(body)) },
    {
      ...options,
      format: "csv",
      threads: 1,
      out: collector(parts),
      columns: column,
      inputFormat: oneOf("inputFormat", inputFormat, INPUT_FORMATS),
      keepColumns: true,
      onNotice: (notice) => notices.push(notice),
      onProgress(rows) {
        if (rows <= MAX_FILE_ROWS && parts.reduce((sum, part) => sum + part.length, 0) <= MAX_RESULT_BYTES)
          return;
        const limits = `${MAX_FILE_ROWS} rows or ${mebibytes(MAX_RESULT_BYTES)} of results`;
        throw new AdtopicError("LIMIT_EXCEEDED", `${name} has over ${limits}; use "adtopic classify" for it`);
      },
    },
  );
  if (rows === 0) throw new AdtopicError("BAD_INPUT", `${name} has no ads`);

  const csv = Buffer.concat(parts).toString();
  return { status: 200, body: Buffer.from(JSON.stringify({ rows, topics, notices, csv })), ads: rows };
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += BYTES_PER_TURN) yield bytes.subarray(at, at + BYTES_PER_TURN);
}
