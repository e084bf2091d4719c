import { range } from "../../arrays.js";
import { cosineIndex } from "../../engine/cosine-index.js";
import { rowLength, transpose } from "../../sparse/csr.js";
import { centroids } from "../training/centroids.js";
import type { Trainer } from "../training/trainer.js";
import type { CentroidWeights } from "./centroid.js";
import { publishedTrainer } from "./trainer.js";

export const trainCentroid: Trainer = publishedTrainer(
  "centroid",
  (documents, labels): CentroidWeights => {
    const members = transpose(labels);
    const nodes = Uint32Array.from(range(labels.columnCount).filter((node) => rowLength(members, node) > 0));
    return { nodes, index: cosineIndex(centroids(documents, members, nodes)) };
  },
  15,
);
