import { eng } from "stopword";
import { ANALYZERS, type AnalyzerName } from "./analyzer.js";
import { grammarOf } from "./function-words.js";

/** On the usual list, but they name things that are sold: cans, wells, stills, makes of car. */
const NOUNS = ["can", "well", "still", "make"];
const URL_PARTS = ["http", "https", "www", "com", "htm", "html", "php", "asp", "aspx"];
/** What is left of "men's", "we'll" and "we've". */
const CLITICS = ["s", "ll", "ve"];
const CONNECTIVES = ["a", "an", "and", "for", "in", "of", "on", "or", "the", "to", "with"];

/** The analyzer's stop words. Only a build needs them: a model's word table stores them as `IGNORED`. */
export function stopWords(analyzer: AnalyzerName, english = eng): string[] {
  const { language, isUnfiltered } = ANALYZERS[analyzer];
  if (language !== "en")
    return isUnfiltered ? [] : [...URL_PARTS, ...grammarOf(ANALYZERS[analyzer]).functionWords];
  return [...english.filter((word) => !NOUNS.includes(word)), ...URL_PARTS, ...CLITICS];
}

/** A shorter list, for a classifier that learns term weights: "who" and "your" are useful features. */
export function fewStopWords(analyzer: AnalyzerName): string[] {
  return stopWords(analyzer, CONNECTIVES);
}
