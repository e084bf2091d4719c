import { relatedTerms } from "../associations/related.js";
import { resolveOptions } from "../classify/options.js";
import { createAnswers } from "../classify/predictions.js";
import type { LoadedModel } from "../model/loaded-model.js";
import { ConceptIndex } from "../suggest/concept-index.js";
import { Suggester } from "../suggest/suggester.js";
import { ANALYZERS } from "../text/analyzer.js";
import { packTexts } from "../text/text-batch.js";

/** A suggester that falls back on the model's associations and classifier, and closes with it. */
export function openSuggester(model: LoadedModel): Suggester {
  const { vocabulary, expansion } = model.contents.classifier;
  const index = new ConceptIndex(model.contents.concepts, model.taxonomy, ANALYZERS[vocabulary.analyzer]);
  const settings = resolveOptions({}, expansion);
  return model.own(
    new Suggester(index, model.engine, {
      associations: (keyword, most) => relatedTerms(model.classifier, keyword, most).map(({ term }) => term),
      classify(keyword) {
        const { found, nodes, confidences } = model.classifier.classify(
          packTexts([keyword]),
          settings,
          createAnswers(1, 1),
        );
        return found[0] > 0 ? { node: nodes[0], confidence: confidences[0] } : undefined;
      },
    }),
  );
}
