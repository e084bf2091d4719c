// Runs in the threads of `ModelThreads`.
import { Piscina } from "piscina";
import type { ResolvedOptions } from "../classify/options.js";
import { createAnswers } from "../classify/predictions.js";
import { LoadedModel } from "../model/loaded-model.js";
import type { TextBatch } from "../text/text-batch.js";
import type { Classified } from "./threads.js";

let joined: LoadedModel | undefined;

export function threadModel(): LoadedModel {
  joined ??= LoadedModel.join(Piscina.workerData);
  return joined;
}

export function classify({ texts, options }: { texts: TextBatch; options: ResolvedOptions }): Classified {
  const model = threadModel();
  const answers = model.classifier.classify(texts, options, createAnswers(texts.ends.length, options.top));
  return { answers, explanations: model.explain(texts, answers, options) };
}
