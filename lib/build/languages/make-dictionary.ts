import { range } from "../../arrays.js";
import { ANALYZERS, isLetters } from "../../text/analyzer.js";
import { FUNCTION_WORDS } from "../../text/function-words.js";
import type { DictionaryData } from "../../text/languages/dictionary.js";
import { readLanguages } from "../../text/languages/language-files.js";
import { textAt } from "../../text/text-batch.js";
import type { WordVectors } from "../../text/word-vectors.js";
import { loadWordVectors } from "../inputs.js";
import { readTopics } from "../starter/topics.js";
import { compileDictionary } from "./compile-dictionary.js";

/** Past this many of the commonest words, more and more are names, and words of other languages. */
const COMMON_WORDS = 30_000;
/** Not one of a web address. */
const LOWER_CASE_WORD = /(?<=^| )[a-z]{2,}(?=[,!?:]|\.? |\.?$)/g;
/** A rare short word is most often an abbreviation, or part of a foreign name. */
const MIN_SHORT_WORD_COUNT = 10;

/** English is the starter corpus's words, and the commonest of those with vectors. */
export async function makeDictionary(): Promise<DictionaryData> {
  const { words } = (await loadWordVectors({ vectorWords: COMMON_WORDS }, "names")) as WordVectors;
  const common = range(words.ends.length).map((word) => textAt(words, word));
  const lines = readTopics().flatMap((topic) => topic.lines);
  const counts = new Map<string, number>();
  for (const word of lines.flatMap((line) => line.match(LOWER_CASE_WORD) ?? []))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  return compileDictionary(readLanguages(), {
    functionWords: FUNCTION_WORDS,
    plain: [...counts.keys()].filter(
      (word) => word.length > 3 || (counts.get(word) as number) >= MIN_SHORT_WORD_COUNT,
    ),
    others: [...lines.flatMap(ANALYZERS.english.words), ...common].filter(isLetters),
  });
}
