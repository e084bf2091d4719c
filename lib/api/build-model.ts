import type { BuildOptions } from "../build/options.js";
import type { ModelSummary } from "../model/info.js";

/** Trains a model and writes it to `options.out`. The same inputs give the same bytes. */
export async function buildModel(options: BuildOptions): Promise<ModelSummary> {
  // Programs that only classify never load the code that trains.
  const { build } = await import("../build/pipeline.js");
  return build(options);
}
