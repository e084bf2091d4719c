import type { ExpansionSettings } from "../associations/expansion.js";
import type { MethodName } from "../classify/method.js";
import type { EncoderSpec } from "../encoder/spec.js";
import type { EngineName } from "../engine/engine.js";
import { FORMAT_VERSION } from "../storage/container.js";
import type { AnalyzerName } from "../text/analyzer.js";
import { termCount } from "../text/vocabulary.js";
import type { ModelContents, Provenance } from "./contents.js";
import type { LoadedModel } from "./loaded-model.js";

/** What a model holds. */
export interface ModelSummary extends Provenance, ExpansionSettings {
  /** That of the file, which may be older than the one that this release writes. */
  readonly formatVersion: number;
  readonly bytes: number;
  readonly method: MethodName;
  readonly analyzer: AnalyzerName;
  readonly categories: number;
  readonly terms: number;
  /** Pairs of associated terms. */
  readonly associations: number;
  /** The published taxonomy that the categories' ids belong to, and those of their `codes`. */
  readonly scheme?: string;
  readonly codeSchemes: readonly string[];
  /** The codes of the languages that it translates, and of English. */
  readonly languages?: readonly string[];
  /** What `screen` blocks by default. */
  readonly flags?: readonly string[];
  /** Only after a thorough build: the encoder, and the probability below which an ad goes through it. */
  readonly secondOpinion?: EncoderSpec & { readonly threshold: number };
}

export interface ModelInfo extends ModelSummary {
  readonly engine: EngineName;
  readonly kernel: string;
}

export function summarise(
  { provenance, taxonomy, classifier, secondOpinion }: ModelContents,
  bytes: number,
  formatVersion = FORMAT_VERSION,
): ModelSummary {
  const languages = classifier.vocabulary.dictionary?.languages;
  return {
    formatVersion,
    bytes,
    method: classifier.method,
    analyzer: classifier.vocabulary.analyzer,
    categories: taxonomy.parents.length,
    terms: termCount(classifier.vocabulary),
    associations: (classifier.associations?.columns.length ?? 0) / 2,
    ...(taxonomy.scheme ? { scheme: taxonomy.scheme } : {}),
    codeSchemes: taxonomy.codes.map(({ scheme }) => scheme),
    ...(languages && { languages: languages.flatMap(({ code, isRead }) => (isRead ? code : [])) }),
    ...(classifier.flags && { flags: [...classifier.flags.names] }),
    ...classifier.expansion,
    ...(secondOpinion && { secondOpinion: { ...secondOpinion.encoder, threshold: secondOpinion.threshold } }),
    ...structuredClone(provenance),
  };
}

export function describeModel({ contents, size, header, engine }: LoadedModel): ModelInfo {
  return { ...summarise(contents, size, header.version), engine: engine.name, kernel: engine.kernel };
}
