import { relatedTerms } from "../associations/related.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { ConceptIndex } from "../suggest/concept-index.js";
import { Suggester } from "../suggest/suggester.js";
import { packTexts } from "../text/text-batch.js";

/** A suggester that falls back on the model's associations and classifier, and closes with it. */
export function openSuggester(model: LoadedModel): Suggester {
  const index = new ConceptIndex(model.contents.concepts, model.taxonomy, model.analyzer);

  return model.own(
    new Suggester(index, model.engine, {
      associations: (keyword, top) => relatedTerms(model.classifier, keyword, top).map(({ term }) => term),
      classify(keyword) {
        const { found, nodes, confidences } = model.classifier.predict(packTexts([keyword]));
        return found[0] > 0 ? { node: nodes[0], confidence: confidences[0] } : undefined;
      },
    }),
  );
}
