// A language model labelled the tuning ads from the starter's topic list, so calibrating on them ignores ambiguity
// (is a payment terminal finance, or a business service?). A second label, given without that list, measures it.
import { Classifier } from "../../classify/classifier.js";
import type { ClassifierData } from "../../classify/method.js";
import { binarySample, type ChoiceSet, fitLogit } from "../../classify/training/conditional-logit.js";
import type { TrainingContext } from "../../classify/training/trainer.js";
import { labelledBatches } from "../../io/read/labelled-batches.js";
import { splitPath } from "../../taxonomy/taxonomy.js";
import { iabIdOf, tuningFiles } from "./topics.js";

/** The tuning files' column with a second label, given with no sight of the topics: a path of IAB ids. */
const BLIND_COLUMN = "blind label";

/** Refits the intercept of Platt scaling to the blind labels, so that mean confidence matches accuracy on them. */
export async function recalibrateOnBlindLabels(
  data: ClassifierData,
  { taxonomy, engine }: TrainingContext,
): Promise<ClassifierData> {
  const classifier = new Classifier(data, taxonomy, engine);
  const samples: ChoiceSet[] = [];
  for await (const { texts, labels } of labelledBatches(tuningFiles(), { labelColumn: BLIND_COLUMN })) {
    const { found, nodes, confidences } = classifier.predict(texts);
    labels.forEach(([label], ad) => {
      const id = found[ad] > 0 ? iabIdOf(taxonomy, nodes[ad]) : undefined;
      const logOdds = Math.log(confidences[ad] / (1 - confidences[ad]));
      if (id) samples.push(binarySample([logOdds, 1], splitPath(label).includes(id)));
    });
  }
  classifier.close();

  // The huge L2 penalty fixes the weight of the log-odds at 1, which makes them an offset.
  const [, shift] = fitLogit(samples, [1, 0], [1e9, 1]);
  const [ofLogOdds, ofTopLogit, intercept] = data.calibration.confidence;
  const confidence = [ofLogOdds, ofTopLogit, intercept + shift];
  return { ...data, calibration: { ...data.calibration, confidence } };
}
