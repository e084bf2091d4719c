import type { Trainer } from "../../training/trainer.js";
import { publishedTrainer } from "../trainer.js";
import { totalWork, trainBranches } from "./branches.js";
import { findForks } from "./forks.js";
import { layOut, type SvmWeights } from "./weights.js";

export const trainHierarchicalSvm: Trainer = publishedTrainer(
  "svm",
  async (documents, labels, { taxonomy, workers, onProgress }): Promise<SvmWeights> => {
    const input = { documents, ...findForks(taxonomy, labels) };
    const parts = await workers.overSlices(trainBranches, input, totalWork(input), (done) =>
      onProgress("training", done),
    );
    const seen = new Uint8Array(documents.columnCount);
    for (const term of documents.columns) seen[term] = 1;
    return layOut(parts, input.forks, seen);
  },
  1,
);
