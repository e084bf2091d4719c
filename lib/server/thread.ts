// Runs in the thread of an `Edition`.

import { AdtopicError, type ErrorCode } from "../errors.js";
import { openModel, type SharedInventory } from "../index.js";
import type { OpenOptions, SharedModel } from "../model/loaded-model.js";
import { type Answer, refusalFor } from "./answer.js";
import { LARGE_JOBS, type LargeRequest } from "./large-jobs.js";
import { Service } from "./service.js";

export interface Sources extends OpenOptions {
  readonly path: string;
  readonly inventory?: SharedInventory;
}

export interface Opened {
  readonly model: SharedModel;
  readonly index?: SharedInventory;
}

/** An `AdtopicError`, which would lose its code on the way. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

let service: Service | undefined;

export async function open({ path, inventory, ...options }: Sources): Promise<Opened | Failure> {
  try {
    service = await Service.of(openModel(path, options), inventory);
    return { model: service.model.share(), index: service.inventory?.share() };
  } catch (error) {
    if (error instanceof AdtopicError) return { code: error.code, message: error.message };
    throw error;
  }
}

export async function run({ opened, request }: { opened: Opened; request: LargeRequest }): Promise<Answer> {
  // A thread that replaces one that died has opened nothing.
  service ??= await Service.of(openModel(opened.model), opened.index);
  return LARGE_JOBS[request.job](service, request.body, request.query).catch(
    (error) => refusalFor(error) ?? Promise.reject(error),
  );
}
