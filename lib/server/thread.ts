// Runs in the thread of an `Edition`.

import { AdtopicError, type ErrorCode } from "../errors.js";
import { type AdIndex, type AdWords, indexTopics } from "../match/ad-index.js";
import { LoadedModel, type OpenOptions, type SharedModel } from "../model/loaded-model.js";
import { type Answer, refusalFor } from "./answer.js";
import { LARGE_JOBS, type LargeRequest } from "./large-jobs.js";
import { Service } from "./service.js";

export interface Sources extends OpenOptions {
  readonly path: string;
  readonly inventory?: AdWords;
}

export interface Opened {
  readonly model: SharedModel;
  readonly index?: AdIndex;
}

/** An `AdtopicError`, which would lose its code on the way. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

let service: Service | undefined;

export function open({ path, inventory, ...options }: Sources): Opened | Failure {
  try {
    const model = LoadedModel.open(path, options);
    const index = inventory && indexTopics(inventory, model.classifier);
    service = new Service(model, index);
    return { model: model.share(), index };
  } catch (error) {
    if (error instanceof AdtopicError) return { code: error.code, message: error.message };
    throw error;
  }
}

export async function run({ opened, request }: { opened: Opened; request: LargeRequest }): Promise<Answer> {
  // A thread that replaces one that died has opened nothing.
  service ??= new Service(LoadedModel.join(opened.model), opened.index);
  return LARGE_JOBS[request.job](service, request.body, request.query).catch(
    (error) => refusalFor(error) ?? Promise.reject(error),
  );
}
