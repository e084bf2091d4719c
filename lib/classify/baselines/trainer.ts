// What the published methods share: tf-idf with raw counts over the training documents.
import { adoptAssociations } from "../../associations/pmi.js";
import type { SparseMatrix } from "../../sparse/csr.js";
import { Lexicon } from "../../text/lexicon.js";
import { documentVectors, fitTfIdf } from "../../text/tf-idf.js";
import { RAW_COUNTS } from "../../text/vectorizer.js";
import type { Fit, MethodName } from "../method.js";
import type { Corpus } from "../training/corpus.js";
import type { Trainer, TrainingContext } from "../training/trainer.js";

/** Makes a method's weights from the documents' unit vectors, and their labels. */
type Learn<Weights> = (
  documents: SparseMatrix,
  labels: SparseMatrix,
  context: TrainingContext,
) => Promise<Weights> | Weights;

/** `inverseTemperature` is what suits the method's scores when no documents can be held out to fit it. */
export function publishedTrainer<Weights>(
  method: MethodName,
  learn: Learn<Weights>,
  inverseTemperature: number,
): Trainer {
  const fit = async (corpus: Corpus, context: TrainingContext): Promise<Fit<Weights>> => {
    const lexicon = new Lexicon(context.analyzer).addTexts(corpus.texts);
    const associations = context.associations && adoptAssociations(context.associations, lexicon)();
    const vocabulary = fitTfIdf(lexicon, corpus.texts);
    const weights = await learn(documentVectors(vocabulary, corpus.texts), corpus.labels, context);
    return { method, vocabulary, fieldWeights: RAW_COUNTS, associations, weights };
  };

  return async (splits, context) => {
    const fits: Fit[] = [];
    for (const { training } of splits) fits.push(await fit(training, context));
    const whole = splits[0]?.isWhole ? fits[0] : undefined;
    return {
      fits,
      refit: async (corpus) => whole ?? fit(corpus, context),
      calibration: { inverseTemperature, threshold: 0, confidence: [1, 0, -0.5] },
    };
  };
}
