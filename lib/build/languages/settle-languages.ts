// What a build does about the languages of its documents and its categories' names.
import { range } from "../../arrays.js";
import { STARTER_MODEL } from "../../assets.js";
import type { ClassifierData } from "../../classify/method.js";
import { type Corpus, corpusSize } from "../../classify/training/corpus.js";
import { LoadedModel } from "../../model/loaded-model.js";
import { Taxonomy } from "../../taxonomy/taxonomy.js";
import { ANALYZERS, type AnalyzerName } from "../../text/analyzer.js";
import { Dictionary, type DictionaryData, ENGLISH } from "../../text/languages/dictionary.js";
import { DETECT, Translator } from "../../text/languages/translator.js";
import { concatTexts, packTexts, type TextBatch, textAt } from "../../text/text-batch.js";
import type { BuildOptions } from "../options.js";

/** Enough to tell the language of a corpus. */
const SAMPLE = 1000;

/** What a classifier learns from. */
interface Inputs {
  readonly corpus: Corpus;
  readonly validation: Corpus | undefined;
  readonly taxonomy: Taxonomy;
}

let ofStarter: DictionaryData | undefined;

/** Compiling one takes seconds, so builds share the starter model's. */
function starterDictionary(): DictionaryData {
  ofStarter ??= LoadedModel.open(STARTER_MODEL, { engine: "ts" }).contents.classifier.vocabulary.dictionary;
  return ofStarter as DictionaryData;
}

/**
 * A model that knows English from the starter corpus or the built-in vectors alone translates, its inputs too. Any
 * other takes the analyzer of its documents' language. `read` has the inputs as the model will read them.
 */
export function settleLanguages(
  { analyzer: given, vectors, onNotice }: BuildOptions,
  inputs: Inputs,
  usesStarter: boolean,
  dictionary?: DictionaryData,
): { analyzer: AnalyzerName; read: Inputs; withDictionary(data: ClassifierData): ClassifierData } {
  const { corpus, validation, taxonomy } = inputs;
  const knowsEnglish = usesStarter || (corpusSize(corpus) === 0 && !vectors);
  if (given !== undefined && !(given === "english" && knowsEnglish))
    return { analyzer: given, read: inputs, withDictionary: (data) => data };
  const translator = new Translator(new Dictionary(dictionary ?? starterDictionary()));
  if (!knowsEnglish) {
    const analyzer = chooseAnalyzer(translator, corpus.texts);
    if (analyzer !== "english")
      onNotice?.(`using the ${analyzer} analyzer, as most documents are in that language`);
    return { analyzer, read: inputs, withDictionary: (data) => data };
  }
  const own = readingAlso(translator, [
    ...languagesOf(translator, corpus.texts),
    languageOfNames(translator, taxonomy),
  ]);
  const reader = new Translator(new Dictionary(own));
  const translated = (some: Corpus): Corpus => ({ ...some, texts: translateTexts(reader, some.texts) });
  return {
    analyzer: "english",
    read: {
      corpus: translated(corpus),
      validation: validation && translated(validation),
      taxonomy: translateNames(reader, taxonomy),
    },
    withDictionary: (data) => ({ ...data, vocabulary: { ...data.vocabulary, dictionary: own } }),
  };
}

function languagesOf(translator: Translator, texts: TextBatch, step = 1): number[] {
  return range(Math.ceil(texts.ends.length / step)).map((at) => {
    translator.translate(texts, at * step);
    return translator.language;
  });
}

/** The analyzer of the language that most of the texts are in. */
function chooseAnalyzer(translator: Translator, texts: TextBatch): AnalyzerName {
  const languages = languagesOf(translator, texts, Math.ceil(texts.ends.length / SAMPLE) || 1);
  const codes = languages.map((language) => translator.dictionary.languages[language].code);
  const isMost = (code: string | undefined): boolean =>
    2 * codes.filter((own) => own === code).length > codes.length;
  return Object.values(ANALYZERS).find(({ language }) => isMost(language))?.name ?? "english";
}

/** The dictionary, with these languages marked as read: the model learns their words from its inputs. */
function readingAlso(translator: Translator, languages: readonly number[]): DictionaryData {
  const { data } = translator.dictionary;
  const used = new Set(languages);
  return {
    ...data,
    languages: data.languages.map((own, at) => ({ ...own, isRead: own.isRead || used.has(at) })),
  };
}

/** The texts as the model will read them. */
function translateTexts(translator: Translator, texts: TextBatch, language = DETECT): TextBatch {
  const read = range(texts.ends.length).map((at) =>
    translator.translate(texts, at, language) ? translator.text() : textAt(texts, at),
  );
  return read.length > 0 ? concatTexts([packTexts(read)]) : texts;
}

/** Names are too short to tell the language of one by one, so they are judged together. */
function languageOfNames(translator: Translator, { data, size }: Taxonomy): number {
  const names = range(Math.min(size, SAMPLE)).map((node) => textAt(data.names, node));
  return languagesOf(translator, packTexts([names.join(" ")]))[0];
}

function translateNames(translator: Translator, taxonomy: Taxonomy): Taxonomy {
  const { names } = taxonomy.data;
  const language = languageOfNames(translator, taxonomy);
  if (language === ENGLISH) return taxonomy;
  const translated = translateTexts(translator, names, language);
  const kept = range(taxonomy.size).map((node) => textAt(translated, node) || textAt(names, node));
  return new Taxonomy({ ...taxonomy.data, names: concatTexts([packTexts(kept)]) });
}
