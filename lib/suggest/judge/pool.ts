import { range } from "../../arrays.js";
import { Random } from "../../random.js";
import { PATH_SEPARATOR } from "../../taxonomy/category.js";
import { WEIGHTINGS } from "../suggestion.js";
import type { JudgmentKind, Question } from "./judgment.js";
import { CONTENT_MEASURES, MATCH_WEIGHTINGS, type Rankings, SENSE_WEIGHTINGS } from "./rankings.js";

/** What all methods give for the keywords, shuffled, so that a judge cannot tell which gave what. */
export function poolQuestions(rankings: Rankings, keywords: readonly string[]): Question[] {
  const random = new Random(1);
  const ask = (kind: JudgmentKind, subject: string, items: readonly string[]): Question[] => {
    const distinct = [...new Set(items)];
    return random.shuffle(range(distinct.length)).map((place) => ({ kind, subject, item: distinct[place] }));
  };
  const pathOf = (node: number): string =>
    rankings.suggester.index.taxonomy.category(node).path.join(PATH_SEPARATOR);

  const concepts = new Set(keywords.flatMap((keyword) => rankings.matches(keyword, "df").slice(0, 2)));
  return [
    ...keywords.flatMap((keyword) => [
      ...ask(
        "suggestion",
        keyword,
        WEIGHTINGS.flatMap((weighting) => rankings.suggestions(keyword, weighting)),
      ),
      ...ask(
        "sense",
        keyword,
        SENSE_WEIGHTINGS.flatMap((weighting) => rankings.senses(keyword, weighting)).map(pathOf),
      ),
      ...ask(
        "match",
        keyword,
        MATCH_WEIGHTINGS.flatMap((weighting) => rankings.matches(keyword, weighting)).map(pathOf),
      ),
    ]),
    ...[...concepts].flatMap((node) =>
      ask(
        "content",
        pathOf(node),
        CONTENT_MEASURES.flatMap((measure) => rankings.content(node, measure)),
      ),
    ),
  ];
}
