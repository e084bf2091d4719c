// The tuning ads were model-labelled with our topics in view. Whoever has not seen them draws some borders
// elsewhere: is a payment terminal finance, or a business service? Confidence must allow for that.

import { Classifier } from "../../classify/classifier.js";
import type { ClassifierData } from "../../classify/method.js";
import { type Choice, fitLogit } from "../../classify/training/conditional-logit.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { splitPath } from "../../taxonomy/taxonomy.js";
import type { TextBatch } from "../../text/text-batch.js";
import { iabIdOf } from "./codes.js";

/** The tuning files' column with a second label, given with no sight of the topics: a path of IAB ids. */
export const BLIND_COLUMN = "blind label";

export interface BlindAds {
  readonly texts: TextBatch;
  readonly labels: readonly string[][];
}

/** Shifts the log-odds of confidence, so that it is right on average about those ads. */
export function allowForOtherLabellers(
  data: ClassifierData,
  batches: readonly BlindAds[],
  { taxonomy, engine }: TrainingContext,
): ClassifierData {
  const classifier = new Classifier(data, taxonomy, engine);

  const verdicts: Choice[] = [];
  for (const { texts, labels } of batches) {
    const { found, nodes, confidences } = classifier.predict(texts);
    labels.forEach(([label], ad) => {
      const id = found[ad] > 0 ? iabIdOf(taxonomy, nodes[ad]) : undefined;
      const logOdds = Math.log(confidences[ad] / (1 - confidences[ad]));
      if (id)
        verdicts.push({
          options: [
            [0, 0],
            [logOdds, 1],
          ],
          right: +splitPath(label).includes(id),
        });
    });
  }
  classifier.close();

  // The first weight is held at 1.
  const [, shift] = fitLogit(verdicts, [1, 0], [1e9, 1]);
  const [ofMass, ofStrength, constant] = data.calibration.confidence;
  return {
    ...data,
    calibration: { ...data.calibration, confidence: [ofMass, ofStrength, constant + shift] },
  };
}
