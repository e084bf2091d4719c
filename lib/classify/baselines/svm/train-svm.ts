import type { Trainer } from "../../method.js";
import { publishedTrainer } from "../trainer.js";
import { TRAIN_BRANCHES, totalWork } from "./branches.js";
import { findForks } from "./forks.js";
import { layOut, type SvmWeights } from "./weights.js";

export const trainHierarchicalSvm: Trainer = publishedTrainer(
  "svm",
  async (documents, labels, { taxonomy, workers, onProgress }): Promise<SvmWeights> => {
    const input = { documents, ...findForks(taxonomy, labels) };
    const parts = await workers.overSlices(TRAIN_BRANCHES, input, totalWork(input), (done) =>
      onProgress("training", done),
    );
    const seen = new Uint8Array(documents.columnCount);
    for (const term of documents.columns) seen[term] = 1;
    return layOut(parts, input.forks, seen);
  },
  1,
);
