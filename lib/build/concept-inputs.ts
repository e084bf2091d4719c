import { listOf, range, sumOf } from "../arrays.js";
import { Classifier } from "../classify/classifier.js";
import type { ClassifierData } from "../classify/method.js";
import { type Corpus, corpusOf, corpusSize, joinCorpora, labelMatrix } from "../classify/training/corpus.js";
import type { TrainingContext } from "../classify/training/trainer.js";
import { readAds } from "../io/read/ads.js";
import type { QueryBatch } from "../io/read/queries.js";
import type { ConceptInputs } from "../suggest/build/build-concepts.js";
import type { Taxonomy } from "../taxonomy/taxonomy.js";
import { ANALYZERS } from "../text/analyzer.js";
import { concatTexts, selectTexts } from "../text/text-batch.js";
import { visibleTo } from "./inputs.js";
import type { BuildOptions } from "./options.js";

/** An unlabelled text is pseudo-labelled with the deepest category that has this confidence, or left out. */
const MIN_CONFIDENCE = 0.8;

/** The inputs of `buildConcepts`. Category names count as documents, except with `plain` and a non-empty corpus. */
export function conceptInputs(
  corpora: readonly Corpus[],
  taxonomy: Taxonomy,
  queries: readonly QueryBatch[],
  { analyzer = "english", maxPhrase = 4 }: BuildOptions,
): ConceptInputs {
  const all =
    ANALYZERS[analyzer].isUnfiltered && corpusSize(corpora[0]) > 0
      ? corpora
      : [...corpora, namesAsDocuments(taxonomy)];
  const queryTexts = concatTexts(queries.map(({ texts }) => texts));
  const queryCounts = new Float64Array(queryTexts.ends.length).fill(1);
  let start = 0;
  for (const { texts, counts = [] } of queries) {
    queryCounts.set(counts, start);
    start += texts.ends.length;
  }
  return {
    ...joinCorpora(all),
    taxonomy: taxonomy.data,
    analyzer,
    maxPhrase,
    queries: queryTexts,
    queryCounts,
  };
}

/** One document per category: its name split into phrases, so "Coffee & Tea Makers" is "Coffee, Tea Makers,". */
function namesAsDocuments(taxonomy: Taxonomy): Corpus {
  const listOfName = (node: number): string =>
    `${taxonomy.name(node).replace(/ (?:&|and|or) |[/()]/gi, ", ")},`;
  const documents = range(taxonomy.size).map((node) => [listOfName(node), [node]] as const);
  return corpusOf(documents, taxonomy.size);
}

/** Self-training: the texts of `options.unlabelled` that the classifier is sure of, labelled with its predictions. */
export async function pseudoLabelUnlabelled(
  options: BuildOptions,
  data: ClassifierData,
  { taxonomy, engine }: TrainingContext,
): Promise<Corpus[]> {
  const classifier = new Classifier(data, taxonomy, engine);
  const settings = classifier.settings({ minConfidence: MIN_CONFIDENCE });
  const batches: Corpus[] = [];
  const reading = {
    onNotice: options.onNotice,
    columns: options.unlabelledColumns,
    flag: "--unlabelled-column",
  };
  let count = 0;
  try {
    for (const source of listOf(options.unlabelled)) {
      for await (const batch of readAds(source, reading)) {
        const texts = visibleTo(options, batch.texts);
        const { found, nodes } = classifier.predict(texts, settings);
        const sure = range(texts.ends.length).filter((text) => found[text] > 0);
        const labels = sure.map((text) => [nodes[text]]);
        batches.push({ texts: selectTexts(texts, sure), labels: labelMatrix(labels, taxonomy.size) });
        count += texts.ends.length;
        options.onProgress?.(`filing unlabelled texts: ${count}`);
      }
    }
  } finally {
    classifier.close();
  }
  const total = sumOf(batches, corpusSize);
  options.onNotice?.(`filed ${total} of ${count} unlabelled texts, those that the classifier is sure of`);
  return batches;
}
