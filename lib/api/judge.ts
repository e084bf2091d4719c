import { wholeNumber } from "../check-options.js";
import type { ReadOptions } from "../io/bytes/input.js";
import type { Source } from "../io/bytes/source.js";
import { readJudgments } from "../io/read/judgments.js";
import { evaluateKeywords, type KeywordEvaluation } from "../suggest/judge/evaluate.js";
import type { Question } from "../suggest/judge/judgment.js";
import { poolQuestions } from "../suggest/judge/pool.js";
import { Rankings } from "../suggest/judge/rankings.js";
import type { Suggester } from "../suggest/suggester.js";

export interface JudgingOptions extends ReadOptions {
  /** How many phrases of each list are judged, up to 200. Default 10. */
  readonly top?: number;
}

function rankingsOf(suggester: Suggester, { top }: JudgingOptions): Rankings {
  return new Rankings(suggester, wholeNumber("top", top, 1, 200) ?? 10);
}

export function poolSuggestions(
  suggester: Suggester,
  keywords: Iterable<string>,
  options: JudgingOptions,
): Question[] {
  return poolQuestions(rankingsOf(suggester, options), [...new Set(keywords)]);
}

export async function evaluateSuggestions(
  suggester: () => Suggester,
  source: Source,
  options: JudgingOptions,
): Promise<KeywordEvaluation> {
  const judgments = await readJudgments(source, options);
  return evaluateKeywords(rankingsOf(suggester(), options), judgments);
}
