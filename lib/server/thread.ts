// The worker thread of one model version. It opens the file, and then runs the large requests.

import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type * as api from "../index.js";
import { AdtopicError, openModel } from "../index.js";
import { ABANDONED, type HttpError, toHttpError } from "./errors.js";
import { MAX_CATEGORIES, MAX_FILE_ROWS, MAX_RESULT_MIB, MIB } from "./limits.js";
import { type RawBody, unpack } from "./request/content.js";
import { parseBody } from "./request/validation.js";
import { CLASSIFY, MATCH, SCREEN } from "./schemas.js";
import type { ClassifyRequest, MatchRequest, Output, ScreenRequest, Service } from "./service.js";
import { classifyAds, matchPage, openService } from "./service.js";

export type Thoroughness = Pick<api.ThoroughOptions, "thorough" | "encoder">;
export type Sources = api.OpenOptions & Thoroughness & { path: string; inventory?: api.SharedInventory };
export type Shared = { model: api.SharedModel; inventory?: api.SharedInventory };
export type FileQuery = Pick<api.FileOptions, "inputFormat" | "encoding" | "minConfidence" | "language"> & {
  name?: string;
  column?: string[];
};
export type Job = RawBody & { task: keyof typeof TASKS; query?: FileQuery };
/** `abandoned[0]`, in shared memory, becomes 1 once nobody waits for the result. */
export type RunningJob = Job & Thoroughness & { abandoned: Int32Array };
// Errors as plain data. Thrown, they would lose their codes between threads.
export type OpenFailure = Pick<AdtopicError, "code" | "message">;
export type JobFailure = Pick<HttpError, "status" | "code" | "message">;

const TASKS = { classify, classifyFile, screen, match };
// A long job yields to the thread's other requests, and sees whether it is abandoned, after about this many ads,
// or bytes of a file.
const ADS_PER_TURN = 1024;
const BYTES_PER_TURN = 64 * 1024;
const REAP_MS = 100;

let service: Service | undefined;

export async function open({
  path,
  inventory,
  thorough,
  encoder,
  ...options
}: Sources): Promise<Shared | OpenFailure> {
  try {
    service = await openService(openModel(path, options), inventory);
    // A model is not served until its encoder has loaded.
    if (thorough) await service.model.classifyBatchAsync([], { thorough, encoder, threads: 1 });
    return { model: service.model.share(), inventory: service.inventory?.share() };
  } catch (error) {
    if (error instanceof AdtopicError) return { code: error.code, message: error.message };
    throw error;
  }
}

/** Ends the encoder's process, and waits for it: nobody else can reap it once this thread has ended. */
export async function close(): Promise<void> {
  service?.model.close();
  await sleep(REAP_MS);
}

export async function run(job: RunningJob & Shared): Promise<Output | JobFailure> {
  // If the pool has replaced the first thread, `open` never ran here: attach to the shared model.
  service ??= await openService(openModel(job.model), job.inventory);
  try {
    checkWanted(job);
    return await TASKS[job.task](service, { ...job, bytes: unpack(job) });
  } catch (error) {
    const { status, code, message } = toHttpError(error as Error);
    if (status === 500) throw error;
    return { status, code, message };
  }
}

function checkWanted({ abandoned }: RunningJob): void {
  if (Atomics.load(abandoned, 0)) throw ABANDONED;
}

async function classify({ model }: Service, job: RunningJob): Promise<Output> {
  const { ads, thorough: wish, ...options } = parseBody<ClassifyRequest>(job.bytes, CLASSIFY.body);
  const thorough = isThorough(wish, job);
  if (ads.length * (options.top ?? 1) > MAX_CATEGORIES)
    throw new AdtopicError("LIMIT_EXCEEDED", `ads times top may be at most ${MAX_CATEGORIES}`);
  if (!thorough && ads.length <= ADS_PER_TURN) return classifyAds(model, { ads, ...options });
  return inTurns(job, thorough, (output) => model.classifyFile(ads, { ...options, ...output }));
}

async function screen({ model }: Service, job: RunningJob): Promise<Output> {
  const { ads, thorough, ...options } = parseBody<ScreenRequest>(job.bytes, SCREEN.body);
  return inTurns(job, isThorough(thorough, job), (output) =>
    model.screenFile(ads, { ...options, ...output }),
  );
}

function isThorough(wish: boolean | undefined, job: RunningJob): boolean {
  if (wish && !job.thorough)
    throw new AdtopicError("INVALID_OPTION", "thorough needs a server that was started with --thorough");
  return wish ?? job.thorough === true;
}

/** Runs a job that writes its results as JSON, a batch at a time. */
async function inTurns(
  job: RunningJob,
  thorough: boolean,
  write: (
    options: Thoroughness & Pick<api.FileOptions, "out" | "threads" | "onProgress"> & { format: "json" },
  ) => Promise<{ rows: number }>,
): Promise<Output> {
  const parts = [Buffer.from('{"results":')];
  const { rows } = await write({
    ...(thorough && { thorough, encoder: job.encoder }),
    format: "json",
    threads: 1,
    out: appendingTo(parts),
    onProgress: () => checkWanted(job),
  });
  return { json: Buffer.concat([...parts, Buffer.from("}")]), ads: rows };
}

async function match({ model, inventory }: Service, { bytes }: Job): Promise<Output> {
  const request = parseBody<MatchRequest>(bytes, MATCH.body);
  return matchPage(request.ads ? await model.indexAds(request.ads) : inventory, request);
}

/** The file as CSV with the results beside its own columns, and how many of its ads each category has. */
async function classifyFile({ model }: Service, job: RunningJob): Promise<Output> {
  const { name = "the file", column, ...options } = job.query ?? {};
  const notices: string[] = [];
  const parts: Buffer[] = [];
  const file = { name, stream: chunksOf(job.bytes) };
  const { rows, topics } = await model.classifyFile(file, {
    ...options,
    thorough: job.thorough,
    encoder: job.encoder,
    columns: column,
    keepColumns: true,
    format: "csv",
    threads: 1,
    out: appendingTo(parts),
    onNotice: (notice) => notices.push(notice),
    onProgress(rows) {
      checkWanted(job);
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
