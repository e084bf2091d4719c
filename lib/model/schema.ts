// The manifest of the current format version. In each line, the field on the left is the code's, and may be
// renamed freely; the quoted key is the file's, and changes only with a new version and a migration.
import type { CentroidWeights } from "../classify/baselines/centroid.js";
import type { KnnWeights } from "../classify/baselines/knn.js";
import type { SvmWeights } from "../classify/baselines/svm/weights.js";
import type { LinearWeights } from "../classify/linear/scorer.js";
import { type ClassifierData, METHOD_NAMES, type MethodName } from "../classify/method.js";
import type { SecondOpinion } from "../classify/second-opinion/second-opinion.js";
import { type EncoderSpec, ONNX_FILES, POOLINGS } from "../encoder/spec.js";
import type { CosineIndex } from "../engine/cosine-index.js";
import type { SparseMatrix } from "../sparse/csr.js";
import type { Vectors } from "../sparse/int8-vectors.js";
import {
  boolean,
  type Codec,
  count,
  list,
  number,
  oneOf,
  optional,
  section,
  string,
  struct,
} from "../storage/codec.js";
import type { Concepts } from "../suggest/concepts.js";
import type { IdLists } from "../suggest/id-lists.js";
import type { TaxonomyData } from "../taxonomy/taxonomy.js";
import { ANALYZER_NAMES } from "../text/analyzer.js";
import type { DictionaryData } from "../text/languages/dictionary.js";
import { STEMMER_NAMES } from "../text/languages/stemmers.js";
import type { TextBatch } from "../text/text-batch.js";
import type { Vocabulary } from "../text/vocabulary.js";
import type { ModelContents, Provenance } from "./contents.js";

type Part<T, Field extends keyof T> = NonNullable<T[Field]>;

const i8 = section<Int8Array>(Int8Array);
const u8 = section<Uint8Array>(Uint8Array);
const i32 = section<Int32Array>(Int32Array);
const u32 = section<Uint32Array>(Uint32Array);
const f32 = section<Float32Array>(Float32Array);

const texts = struct<TextBatch>({ bytes: ["bytes", u8], ends: ["ends", u32] });
const lists = struct<IdLists>({ offsets: ["offsets", u32], bytes: ["bytes", u8] });
const vectors = struct<Vectors>({ cells: ["cells", i8], scales: ["scales", f32] });
const matrix = struct<SparseMatrix>({
  columnCount: ["columnCount", count],
  offsets: ["offsets", u32],
  columns: ["columns", u32],
  values: ["values", f32],
});
const cosineIndex = struct<CosineIndex>({
  matrix: ["matrix", matrix],
  transposed: ["transposed", optional(matrix)],
});

const queries = struct<Part<Provenance, "queries">>({
  count: ["count", number],
  minF: ["minF", number],
  minCo: ["minCo", number],
});
const heldOut = struct<Part<Provenance, "heldOut">>({
  documents: ["documents", count],
  hF: ["hF", number],
  hFWithoutExpansion: ["hFWithoutExpansion", number],
});
const secondOpinionHeldOut = struct<Part<Provenance, "secondOpinionHeldOut">>({
  documents: ["documents", count],
  hF: ["hF", number],
  fastHF: ["fastHF", number],
});
const provenance = struct<Provenance>({
  documents: ["documents", count],
  queries: ["queries", optional(queries)],
  heldOut: ["heldOut", optional(heldOut)],
  secondOpinionHeldOut: ["secondOpinionHeldOut", optional(secondOpinionHeldOut)],
});

const taxonomy = struct<TaxonomyData>({
  scheme: ["scheme", optional(string)],
  parents: ["parents", i32],
  names: ["names", texts],
  ids: ["ids", texts],
  hasOwnIds: ["hasOwnIds", boolean],
  codes: ["codes", list(struct({ scheme: ["scheme", string], ids: ["ids", texts] }))],
  furtherIds: ["furtherIds", optional(texts)],
});

const subwords = struct<Part<Vocabulary, "subwords">>({
  grams: ["grams", i32],
  deletionVariants: ["deletionVariants", i32],
  trainedTerms: ["trainedTerms", count],
});
const language = struct<DictionaryData["languages"][number]>({
  code: ["code", string],
  stemmer: ["stemmer", optional(oneOf(STEMMER_NAMES))],
  letters: ["letters", list(count)],
  hasCompounds: ["hasCompounds", boolean],
  isRead: ["isRead", boolean],
});
const dictionary = struct<DictionaryData>({
  languages: ["languages", list(language)],
  buckets: ["buckets", u32],
  checks: ["checks", i32],
  senses: ["senses", u32],
  glosses: ["glosses", texts],
  variants: ["variants", u32],
});
const bigrams = struct<Part<Vocabulary, "bigrams">>({ rows: ["rows", i32], filter: ["filter", i32] });
const vocabulary = struct<Vocabulary>({
  analyzer: ["analyzer", oneOf(ANALYZER_NAMES)],
  words: ["words", i32],
  stems: ["stems", i32],
  spellings: ["spellings", texts],
  weights: ["weights", f32],
  bigrams: ["bigrams", optional(bigrams)],
  advertisers: ["advertisers", optional(i32)],
  products: ["products", optional(struct({ shares: ["shares", f32], boost: ["boost", number] }))],
  subwords: ["subwords", optional(subwords)],
  dictionary: ["dictionary", optional(dictionary)],
});

type LinearIndex = LinearWeights["index"];
const packedMatrix = struct<LinearIndex["matrix"]>({
  columnCount: ["columnCount", count],
  offsets: ["offsets", u32],
  cells: ["cells", i32],
  scale: ["scale", number],
});
const reranking = struct<LinearIndex["reranking"]>({
  dimensions: ["dimensions", count],
  rowVectors: ["rowVectors", vectors],
  columnVectors: ["columnVectors", vectors],
  biases: ["biases", f32],
  groups: ["groups", u32],
});
const searchLimits = struct<LinearWeights["searchLimits"]>({
  rerankMargin: ["rerankMargin", number],
  fullScanThreshold: ["fullScanThreshold", number],
});

const WEIGHTS: Record<MethodName, Codec<unknown>> = {
  auto: struct<LinearWeights>({
    nodes: ["nodes", u32],
    index: ["index", struct({ matrix: ["matrix", packedMatrix], reranking: ["reranking", reranking] })],
    expansionRows: ["expansionRows", optional(struct({ topN: ["topN", count], rows: ["rows", u32] }))],
    searchLimits: ["searchLimits", searchLimits],
  }),
  centroid: struct<CentroidWeights>({ nodes: ["nodes", u32], index: ["index", cosineIndex] }),
  knn: struct<KnnWeights>({ index: ["index", cosineIndex], labels: ["labels", matrix] }),
  svm: struct<SvmWeights>({
    forks: ["forks", struct({ offsets: ["offsets", u32], targets: ["targets", u32] })],
    matrix: ["matrix", matrix],
    termRows: ["termRows", u32],
    rowForks: ["rowForks", u32],
    seen: ["seen", u8],
  }),
};

const method = oneOf(METHOD_NAMES);
const fieldWeights = struct<ClassifierData["fieldWeights"]>({
  title: ["title", number],
  titleEnd: ["titleEnd", number],
  lead: ["lead", number],
  url: ["url", number],
  repeat: ["repeat", number],
});
const expansion = struct<ClassifierData["expansion"]>({
  alpha: ["alpha", number],
  minWeight: ["minWeight", number],
  topN: ["topN", count],
});
const calibration = struct<ClassifierData["calibration"]>({
  inverseTemperature: ["inverseTemperature", number],
  threshold: ["threshold", number],
  confidence: ["confidence", list(number)],
});

const productFilter = struct<Part<ClassifierData, "productFilter">>({
  length: ["length", number],
  entries: ["entries", number],
  share: ["share", number],
  topLogit: ["topLogit", number],
  intercept: ["intercept", number],
  confidence: ["confidence", number],
});

const flags = struct<Part<ClassifierData, "flags">>({
  names: ["names", list(string)],
  bigrams: ["bigrams", bigrams],
  idiomStart: ["idiomStart", count],
  cells: ["cells", i8],
  scales: ["scales", f32],
  biases: ["biases", f32],
  topicShares: ["topicShares", matrix],
  topicWeight: ["topicWeight", number],
});

const classifierOf = (name: MethodName): Codec<ClassifierData> =>
  struct({
    method: ["method", method],
    vocabulary: ["vocabulary", vocabulary],
    fieldWeights: ["fieldWeights", fieldWeights],
    associations: ["associations", optional(matrix)],
    weights: ["weights", WEIGHTS[name]],
    expansion: ["expansion", expansion],
    calibration: ["calibration", calibration],
    productFilter: ["productFilter", optional(productFilter)],
    flags: ["flags", optional(flags)],
  });

/** The form of its weights depends on its method. */
const classifier: Codec<ClassifierData> = {
  read: (stored, path) => classifierOf(method.read(Object(stored).method, path)).read(stored, path),
  write: (value) => classifierOf(value.method).write(value),
};

const encoder = struct<EncoderSpec>({
  name: ["name", string],
  revision: ["revision", optional(string)],
  onnxFile: ["onnxFile", oneOf(ONNX_FILES)],
  checksum: ["checksum", string],
  pooling: ["pooling", oneOf(POOLINGS)],
  prefix: ["prefix", string],
  maxTokens: ["maxTokens", count],
});
const secondOpinion = struct<SecondOpinion>({
  encoder: ["encoder", encoder],
  head: ["head", vectors],
  threshold: ["threshold", number],
  fastWeight: ["fastWeight", number],
  encoderWeight: ["encoderWeight", number],
  confidence: ["confidence", list(number)],
});

const phrases = struct<Concepts["phrases"]>({
  texts: ["texts", texts],
  counts: ["counts", u32],
  qualities: ["qualities", u8],
  variantKeys: ["variantKeys", i32],
  postings: ["postings", lists],
});
const concepts = struct<Concepts>({
  phrases: ["phrases", phrases],
  documentPhrases: ["documentPhrases", lists],
  documentNodes: ["documentNodes", lists],
  sizes: ["sizes", u32],
  contents: ["contents", matrix],
});

export const MODEL_SCHEMA = struct<ModelContents>({
  provenance: ["provenance", provenance],
  taxonomy: ["taxonomy", taxonomy],
  classifier: ["classifier", classifier],
  secondOpinion: ["secondOpinion", optional(secondOpinion)],
  concepts: ["concepts", concepts],
});
