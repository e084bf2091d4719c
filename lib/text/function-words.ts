import type { Analyzer } from "./analyzer.js";
import { readLanguage } from "./languages/language-files.js";

const wordsOf = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** Phrase quality takes a word that often comes before one of these for a verb, as in "book your". */
export const DETERMINERS = wordsOf("a an the your our their its his her my this these you");

/** May stand inside a phrase, as in "department of computer science" or "homes for sale near me". */
const CONNECTIVES = wordsOf("of for and in to on the with by at a near per vs");

/** No keyword starts or ends with one of these. */
export const FUNCTION_WORDS = wordsOf(
  `${[...DETERMINERS, ...CONNECTIVES].join(" ")}
  about above across after again against all along already also although always am among another any anyone
  anything are around as be because been before behind being below besides between beyond both but came cannot
  could did do does doing during each eg either else especially etc even ever every everyone everything few from
  further get gets got had has have having he here hers herself him himself how however i ie if including into is
  it itself just least less like many may me might more most much must myself neither never no nor not now often
  once one only onto or other others ours over own rather same several shall she should since so some someone
  something sometimes such than that them themselves then there they those though through throughout thus too
  toward towards under until upon us usually various very via was we were what when where whether which while who
  whom whose why will within without would yet yours yourself furthermore moreover therefore ll ve`,
);

export interface Grammar {
  readonly functionWords: ReadonlySet<string>;
  /** The first is the commonest, as "of" is. */
  readonly connectives: ReadonlySet<string>;
}

/** Only a build calls it, as another language's lists are read from its file. */
export function grammarOf(analyzer: Analyzer): Grammar {
  if (hasEnglishGrammar(analyzer)) return { functionWords: FUNCTION_WORDS, connectives: CONNECTIVES };
  const { functionWords = [], connectives = [] } = analyzer.language ? readLanguage(analyzer.language) : {};
  const setOf = (texts: readonly string[]) =>
    new Set(
      texts
        .map(analyzer.words)
        .filter((words) => words.length === 1)
        .flat(),
    );
  return { functionWords: setOf([...functionWords, ...connectives]), connectives: setOf(connectives) };
}

/** Whether these lists apply: for `english`, and for `plain`, which filters no phrase but rates them as English. */
export function hasEnglishGrammar({ language, isUnfiltered }: Analyzer): boolean {
  return language === "en" || isUnfiltered;
}
