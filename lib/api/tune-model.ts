import type { Documents } from "../build/options.js";
import type { Sweeping, SweepPoint } from "../evaluate/sweeps.js";
import type { DocumentOptions } from "../io/read/documents.js";
import type { OpenOptions } from "../model/loaded-model.js";

export interface TuneOptions extends OpenOptions, DocumentOptions {
  /** The model's path. Default: the starter model. */
  readonly model?: string;
  /** Where to write the model with the best settings, recalibrated. It may be the model's own path. */
  readonly save?: string;
  /** Turns off every shortcut that could change a ranking. */
  readonly exact?: boolean;
  /** Told each stage, and sometimes the share of it that is done. */
  readonly onProgress?: (stage: string, done?: number) => void;
}

export interface Tuning extends Sweeping {
  /** How many documents were used. */
  readonly count: number;
  /** What the saved model scores. It differs from `best` where the new calibration moves answers to a parent. */
  readonly saved?: SweepPoint;
}

/** Sweeps a model's expansion settings on labelled documents that it was not trained on. */
export async function tuneModel(documents: Documents, options: TuneOptions = {}): Promise<Tuning> {
  const { tune } = await import("./tune.js");
  return tune(documents, options);
}
