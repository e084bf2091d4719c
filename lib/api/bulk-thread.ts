// Runs in the threads that help with a file.
import { Piscina } from "piscina";
import type { AdBatch } from "../io/read/ads.js";
import { Job, type JobOptions } from "./job.js";
import { threadModel } from "./thread.js";

export interface BatchTask {
  readonly options: JobOptions;
  readonly batch: AdBatch;
  readonly firstRow: number;
}

let job: Job | undefined;

export function run({ options, batch, firstRow }: BatchTask): unknown {
  job ??= new Job(threadModel(), options);
  return Piscina.move(job.run(batch, firstRow) as Uint8Array<ArrayBuffer>);
}
