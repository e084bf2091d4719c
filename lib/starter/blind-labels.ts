// The tuning ads were model-labelled with our topics in view. Whoever has not seen them draws some borders
// elsewhere: is a payment terminal finance, or a business service? Confidence must allow for that.
import { join } from "node:path";
import { STARTER_SOURCES } from "../assets.js";
import { createAnswers } from "../classify/answers.js";
import { Classifier } from "../classify/classifier.js";
import { type Choice, fitLogit } from "../classify/logit.js";
import type { ClassifierData, TrainingContext } from "../classify/method.js";
import { readDocuments } from "../formats/documents.js";
import { splitPath } from "../taxonomy/taxonomy.js";
import { iabIdOf } from "./codes.js";

/** Ads written and labelled with no sight of the topics. A label is a path of IAB ids. */
const BLIND_LABELS = join(STARTER_SOURCES, "blind-labels.tsv");

/** Shifts the log-odds of confidence, so that it is right on average about those ads. */
export async function allowForOtherLabellers(
  data: ClassifierData,
  { taxonomy, engine }: TrainingContext,
): Promise<ClassifierData> {
  const classifier = new Classifier(data, taxonomy, engine);
  const settings = { ...data.expansion, top: 1, minConfidence: 0, exact: false };
  const verdicts: Choice[] = [];
  for await (const { texts, labels } of readDocuments(BLIND_LABELS)) {
    const { found, nodes, confidences } = classifier.classify(
      texts,
      settings,
      createAnswers(labels.length, 1),
    );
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
