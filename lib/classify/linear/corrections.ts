// A user's labels as corrections to a model that was made without them. Its logits stay as an offset, and a penalised
// residual is fitted to what it gets wrong. A label thus moves an ad in proportion to its likeness to the labelled one.
import { range, sumOf } from "../../arrays.js";
import { optionsOf } from "../../engine/choose.js";
import { rowCount, type SparseMatrix } from "../../sparse/csr.js";
import { pack } from "../../sparse/packed-csr.js";
import { labelsOf } from "../training/corpus.js";
import { nearestColumns } from "../training/nearest-columns.js";
import type { TrainingContext } from "../training/trainer.js";
import { totalsByColumn } from "./base-models/centroids-and-bayes.js";
import type { Columns } from "./classes-and-groups.js";
import type { Features } from "./features/features.js";
import { fitSoftmax, softmax } from "./fit-softmax.js";
import {
  asPart,
  embeddingOf,
  type LinearPart,
  logitsUnder,
  type Pruning,
  sumOfParts,
} from "./linear-parts.js";
import type { UnpackedModel } from "./merge-base-models.js";
import { type Costs, type Example, Residual } from "./residual.js";

export interface CorrectionSettings extends Costs {
  /** The residual is fitted as if the offset were this share of itself. Under 1, right ads teach something too. */
  readonly offsetShare: number;
  /** The weight of ln(1 + a class's labels) as a bias, if half of the classes have some, and less as fewer do. */
  readonly prior: number;
  /** An ad that was wrong is pushed past its label by this share of its error, so that like ads follow it. */
  readonly overshoot: number;
}

/** Labelled documents as vectors, and document × the classes of which any is right. */
export interface Labelled {
  readonly documents: SparseMatrix;
  readonly labels: SparseMatrix;
}

const CANDIDATES = 24;
/** A labelled ad's class must lead all others together by this many logits. That also passes the product filter. */
const MIN_LEAD = 2.5;
/** Bounds what one label can change, as two alike ads with different labels would push without end. */
const MAX_PUSH = 60;
const MAX_PASSES = 20;
/** Searches for classes that have come near the labels. */
const MAX_SEARCHES = 3;
const MIN_WEIGHT = 0.02;

export function correct(
  base: UnpackedModel,
  labelled: Labelled,
  settings: CorrectionSettings,
  { columns, features }: { readonly columns: Columns; readonly features: Features },
  context: TrainingContext,
): UnpackedModel {
  const keep: Pruning = (builder, sum) => sum.addLargest(builder, sum.size, MIN_WEIGHT);
  const plus = (model: UnpackedModel, ...parts: LinearPart[]): UnpackedModel =>
    sumOfParts([asPart(model), ...parts], columns, features, keep);

  const examples = examplesUnder(base, labelled, context);
  const leads = examples.map((example) => {
    const error = Math.max(0, -leadOf(example, example.offsets).lead);
    return MIN_LEAD + settings.overshoot * error;
  });
  const regression = new Residual(examples, labelled.documents, columns, settings);
  fitSoftmax(regression, examples, settings.offsetShare);
  let model = plus(base, regression.finish(), priorOf(labelled, settings));

  const pushed = examples.map(() => 0);
  for (let search = 0; search < MAX_SEARCHES; search++) {
    const current = examplesUnder(model, labelled, context);
    const own = new Residual(current, labelled.documents, columns, {
      sparseCost: 1,
      denseCost: 0,
      groupShare: 0,
    });
    if (!enforceLeads(own, current, leads, pushed)) break;
    model = plus(model, own.finish());
  }
  return model;
}

/** Labels on a few classes are likelier to be those that the user cares for than a sample of all. */
function priorOf({ labels }: Labelled, { prior }: CorrectionSettings): LinearPart {
  const counts = totalsByColumn(labels);
  const coverage = new Set(labels.columns).size / counts.length;
  return { biases: counts.map(Math.log1p), weight: prior * Math.min(1, 2 * coverage) };
}

/** Each document with its labels and the model's best classes for it. */
function examplesUnder(
  model: UnpackedModel,
  { documents, labels }: Labelled,
  { engine }: TrainingContext,
): Example[] {
  const index = { matrix: pack(model.rows), reranking: model.reranking };
  const search = { engine: optionsOf(engine), index, documents, top: CANDIDATES };
  const nearest = nearestColumns({ ...search, fullScanThreshold: Number.POSITIVE_INFINITY });
  const logitsOf = logitsUnder(model, documents);
  return range(rowCount(labels)).map((document) => {
    const right = labelsOf(labels, document);
    const classes = [...new Set([...right, ...labelsOf(nearest, document)])];
    const embedding = embeddingOf(model, documents, document);
    return { classes, rightCount: right.length, offsets: logitsOf(document, classes), embedding };
  });
}

/** How far the best label leads the log-sum-exp of the wrong classes, and the gradient of that. */
function leadOf({ rightCount }: Example, logits: readonly number[]): { lead: number; gradient: number[] } {
  const right = logits.slice(0, rightCount);
  if (rightCount === 0 || rightCount === logits.length)
    return { lead: Number.POSITIVE_INFINITY, gradient: [] };
  const best = right.indexOf(Math.max(...right));
  const { probabilities, logSum } = softmax(logits.slice(rightCount));
  const gradient = [...right.map((_, i) => +(i === best)), ...probabilities.map((value) => -value)];
  return { lead: right[best] - logSum, gradient };
}

/** Passive-aggressive updates, until each example has its lead or has had `MAX_PUSH`. Returns whether it made any. */
function enforceLeads(
  residual: Residual,
  examples: readonly Example[],
  leads: readonly number[],
  pushed: number[],
): boolean {
  const tolerance = 0.1;
  let passes = 0;
  for (let hasMoved = true; hasMoved && passes <= MAX_PASSES; passes++) {
    hasMoved = false;
    for (const [at, example] of examples.entries()) {
      const logits = residual.logits(at).map((logit, i) => logit + example.offsets[i]);
      const { lead, gradient } = leadOf(example, logits);
      const size = Math.min(
        (leads[at] - lead) / sumOf(gradient, (value) => value ** 2),
        MAX_PUSH - pushed[at],
      );
      if (!(size > tolerance)) continue;
      const steps = gradient.map((value) => size * value);
      residual.update(at, steps);
      pushed[at] += size;
      hasMoved = true;
    }
  }
  return passes > 1;
}
