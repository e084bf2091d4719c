// The worker thread of one model version. It opens the file, and then runs the large requests.

import { Writable } from "node:stream";
import type * as api from "../index.js";
import { AdtopicError, openModel } from "../index.js";
import { MAX_CATEGORIES, MAX_FILE_ROWS, MAX_RESULT_MIB, MIB } from "./limits.js";
import { CLASSIFY, MATCH } from "./schemas.js";
import type { ClassifyRequest, MatchRequest, Output, Service } from "./service.js";
import { classifyAds, matchPage, openService } from "./service.js";
import { parseBody } from "./validation.js";

export type Sources = api.OpenOptions & { path: string; inventory?: api.SharedInventory };
export type Shared = { model: api.SharedModel; inventory?: api.SharedInventory };
export type FileQuery = Partial<api.FileOptions> & { name?: string; column?: string[] };
export type Job = { task: keyof typeof TASKS; bytes: Uint8Array; query?: FileQuery };
/** An `AdtopicError` as plain data. Thrown, it would lose its code between threads. */
export type Failure = { code: api.ErrorCode; message: string };

const TASKS = { classify, classifyFile, match };
// A long job yields to the thread's other requests after about this many ads, or bytes of a file.
const ADS_PER_TURN = 1024;
const BYTES_PER_TURN = 64 * 1024;

let service: Service | undefined;

export async function open({ path, inventory, ...options }: Sources): Promise<Shared | Failure> {
  try {
    service = await openService(openModel(path, options), inventory);
    return { model: service.model.share(), inventory: service.inventory?.share() };
  } catch (error) {
    return toFailure(error);
  }
}

export async function run(job: Job & Shared): Promise<Output | Failure> {
  // If the pool has replaced a dead thread, `open` never ran here: attach to the shared model.
  service ??= await openService(openModel(job.model), job.inventory);
  return TASKS[job.task](service, job).catch(toFailure);
}

function toFailure(error: unknown): Failure {
  if (error instanceof AdtopicError) return { code: error.code, message: error.message };
  throw error;
}

async function classify({ model }: Service, { bytes }: Job): Promise<Output> {
  const { ads, ...options } = parseBody<ClassifyRequest>(bytes, CLASSIFY.body);
  if (ads.length * (options.top ?? 1) > MAX_CATEGORIES)
    throw new AdtopicError("LIMIT_EXCEEDED", `ads times top may be at most ${MAX_CATEGORIES}`);
  if (ads.length <= ADS_PER_TURN) return classifyAds(model, { ads, ...options });
  const parts = [Buffer.from('{"results":')];
  await model.classifyFile(ads, { ...options, format: "json", threads: 1, out: appendingTo(parts) });
  return { json: Buffer.concat([...parts, Buffer.from("}")]), ads: ads.length };
}

async function match({ model, inventory }: Service, { bytes }: Job): Promise<Output> {
  const request = parseBody<MatchRequest>(bytes, MATCH.body);
  return matchPage(request.ads ? await model.indexAds(request.ads) : inventory, request);
}

/** The file as CSV with the results beside its own columns, and how many of its ads each category has. */
async function classifyFile({ model }: Service, { bytes, query = {} }: Job): Promise<Output> {
  const { name = "the file", column, ...options } = query;
  const notices: string[] = [];
  const parts: Buffer[] = [];
  const file = { name, stream: chunksOf(bytes) };
  const { rows, topics } = await model.classifyFile(file, {
    ...options,
    columns: column,
    keepColumns: true,
    format: "csv",
    threads: 1,
    out: appendingTo(parts),
    onNotice: (notice) => notices.push(notice),
    onProgress(rows) {
      const size = parts.reduce((sum, part) => sum + part.length, 0);
      if (rows <= MAX_FILE_ROWS && size <= MAX_RESULT_MIB * MIB) return;
      const limits = `${MAX_FILE_ROWS} rows or ${MAX_RESULT_MIB} MiB of results`;
      throw new AdtopicError("LIMIT_EXCEEDED", `${name} has over ${limits}; use "adtopic classify" for it`);
    },
  });
  if (rows === 0) throw new AdtopicError("BAD_INPUT", `${name} has no ads`);
  const csv = Buffer.concat(parts).toString();
  return { json: Buffer.from(JSON.stringify({ rows, topics, notices, csv })), ads: rows };
}

/** A stream that collects what is written, and lets other requests run after each write. */
function appendingTo(parts: Buffer[]): Writable {
  return new Writable({
    write(part, _, done) {
      parts.push(part);
      setImmediate(done);
    },
  });
}

async function* chunksOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += BYTES_PER_TURN) yield bytes.subarray(at, at + BYTES_PER_TURN);
}
