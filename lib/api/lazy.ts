// Functions whose code loads on their first call, so that a program that only classifies starts sooner.

import type { BuildOptions } from "../build/options.js";
import { checkNames } from "../check-options.js";
import type { ReadOptions } from "../io/bytes/input.js";
import type { Source } from "../io/bytes/source.js";
import type { AdSourceOptions } from "../io/read/ad-source.js";
import type { Documents } from "../io/read/labelled-batches.js";
import type { ModelSummary } from "../model/info.js";
import type { Policy } from "../screen/policy.js";
import type { Page } from "./inventory.js";
import * as names from "./option-names.js";
import type { TuneOptions, Tuning } from "./tune.js";

/** Trains a model and writes it to `options.out`. The same inputs give the same bytes. */
export async function buildModel(options: BuildOptions): Promise<ModelSummary> {
  return (await import("../build/pipeline.js")).build(checkNames(options, names.BUILD));
}

/** Sweeps a model's expansion settings on labelled documents that it was not trained on. */
export async function tuneModel(documents: Documents, options: TuneOptions = {}): Promise<Tuning> {
  return (await import("./tune.js")).tune(documents, checkNames(options, names.TUNE));
}

/** Streams the keywords of a list or a report, one for each row, in batches. */
export async function* readKeywords(source: Source, options: AdSourceOptions = {}): AsyncGenerator<string[]> {
  yield* (await import("../io/read/keywords.js")).readKeywords(source, checkNames(options, names.AD_SOURCE));
}

/** Reads a file of HTML or text, for `Inventory.match`. */
export async function readPage(source: Source, options: ReadOptions = {}): Promise<Page> {
  return (await import("../io/read/page.js")).readPage(source, checkNames(options, names.READ));
}

/** Reads a policy's JSON file, for `Model.screen`. */
export async function readPolicy(source: Source): Promise<Policy> {
  return (await import("../io/read/policy.js")).readPolicy(source);
}
