import type { ResolvedOptions } from "../classify/options.js";
import { type Answers, createAnswers } from "../classify/predictions.js";
import type { AdBatch } from "../io/read/ads.js";
import { createResultWriter, type ResultFormat, type ResultWriter } from "../io/write/results.js";
import type { LoadedModel } from "../model/loaded-model.js";

export interface JobOptions extends ResolvedOptions {
  readonly format: ResultFormat;
  readonly cattax?: number;
}

/** Turns batches of ads into the bytes of their results. Each thread has one. */
export class Job {
  readonly writer: ResultWriter;
  /** Those of the latest batch. */
  answers: Answers;

  constructor(
    private readonly model: LoadedModel,
    private readonly options: JobOptions,
  ) {
    const { taxonomy } = model;
    this.answers = createAnswers(0, options.top);
    this.writer = createResultWriter({
      ...options,
      category: (node) => taxonomy.category(node),
      scheme: taxonomy.data.scheme,
      codeSchemes: taxonomy.data.codes.map(({ scheme }) => scheme),
    });
  }

  run(batch: AdBatch, firstRow: number): Uint8Array {
    const { model, options } = this;
    const { texts } = batch;
    if (this.answers.found.length < texts.ends.length)
      this.answers = createAnswers(2 * texts.ends.length, options.top);
    const answers = model.classifier.classify(texts, options, this.answers);
    return this.writer.rows(batch, answers, firstRow, model.explain(texts, answers, options));
  }
}
