import { Random } from "../../random.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { WEIGHTINGS } from "../suggestion.js";
import type { JudgmentKind, Question } from "./judgment.js";
import { CONTENT_MEASURES, MATCH_WEIGHTINGS, type Rankings, SENSE_WEIGHTINGS } from "./rankings.js";

/** TREC-style pooling: the union of all methods' results, shuffled so that a judge cannot tell which gave what. */
export function poolQuestions(rankings: Rankings, keywords: readonly string[]): Question[] {
  const random = new Random(1);
  const questions: Question[] = [];
  const ask = (kind: JudgmentKind, subject: string, items: readonly string[]): void => {
    const distinct = [...new Set(items)];
    for (const i of random.shuffle([...distinct.keys()]))
      questions.push({ kind, subject, item: distinct[i] });
  };
  const { taxonomy } = rankings.suggester.index;
  const pathOf = (node: number): string => taxonomy.category(node).path.join(PATH_SEPARATOR);

  for (const keyword of keywords) {
    const suggestions = WEIGHTINGS.flatMap((weighting) => rankings.suggestions(keyword, weighting));
    const senses = SENSE_WEIGHTINGS.flatMap((weighting) => rankings.senses(keyword, weighting));
    const matches = MATCH_WEIGHTINGS.flatMap((weighting) => rankings.matches(keyword, weighting));
    ask("suggestion", keyword, suggestions);
    ask("sense", keyword, senses.map(pathOf));
    ask("match", keyword, matches.map(pathOf));
  }
  for (const node of new Set(keywords.flatMap((keyword) => rankings.matches(keyword, "df").slice(0, 2)))) {
    const phrases = CONTENT_MEASURES.flatMap((measure) => rankings.content(node, measure));
    ask("content", pathOf(node), phrases);
  }
  return questions;
}
