import { AdtopicError } from "../../errors.js";
import { JUDGMENT_KINDS, type Judgment } from "../../suggest/judge/judgment.js";
import { lineError, quote, type ReadOptions } from "../bytes/input.js";
import { type Source, sourceName } from "../bytes/source.js";
import { readTable } from "../tables/read-table.js";

export const JUDGMENT_COLUMNS = ["kind", "subject", "item", "grade", "meaning"] as const;

/** The graded rows of a table. Without a `kind`, a row is a suggestion. */
export async function readJudgments(source: Source, options: ReadOptions = {}): Promise<Judgment[]> {
  const columns = {
    kind: { names: ["kind"], optional: true },
    subject: { names: ["subject", "keyword"] },
    item: { names: ["item", "suggestion", "phrase"] },
    grade: { names: ["grade", "relevance"] },
    meaning: { names: ["meaning"], optional: true },
  };
  const judgments: Judgment[] = [];
  for await (const { line, values } of readTable(source, columns, options)) {
    if (values.grade === "") continue;
    const wrong = (problem: string): AdtopicError => lineError({ name: sourceName(source) }, line, problem);
    const kind = JUDGMENT_KINDS.find((name) => name === (values.kind.toLowerCase() || "suggestion"));
    if (!kind) throw wrong(`the kind ${quote(values.kind)} is none of ${JUDGMENT_KINDS.join(", ")}`);
    const grade = Number(values.grade);
    if (![0, 1, 2, 3].includes(grade)) throw wrong(`the grade ${quote(values.grade)} is not 0, 1, 2 or 3`);
    judgments.push({ ...values, kind, grade });
  }
  if (judgments.length === 0) throw new AdtopicError("BAD_INPUT", `${sourceName(source)} has no graded rows`);
  return judgments;
}
