import { JUDGMENT_KINDS, type Judgment } from "../../suggest/judge/judgment.js";
import { inputError, lineError, quote, type ReadOptions, readWhole } from "../bytes/input.js";
import type { Source } from "../bytes/source.js";
import { findColumn, isOneOf, requireColumn } from "../tables/columns.js";
import { readTable, withColumns } from "../tables/read-table.js";

export const JUDGMENT_COLUMNS = ["kind", "subject", "item", "grade", "meaning"] as const;

const REQUIRED_COLUMNS = [
  ["subject", "keyword"],
  ["item", "suggestion", "phrase"],
  ["grade", "relevance"],
];
const isJudgmentColumn = isOneOf([...JUDGMENT_COLUMNS, ...REQUIRED_COLUMNS.flat()]);

/** The graded rows of a table. Without a `kind`, a row is a suggestion. */
export function readJudgments(source: Source, options: ReadOptions = {}): Promise<Judgment[]> {
  return readWhole(source, options, async (input) => {
    const findColumns = (header: readonly string[]) => [
      ...REQUIRED_COLUMNS.map((names) => requireColumn(input, header, names)),
      ...["kind", "meaning"].map((name) => findColumn(header, [name])),
    ];
    const judgments: Judgment[] = [];
    const blocks = readTable(input, isJudgmentColumn);
    for await (const [{ rows, lines }, columns] of withColumns(blocks, findColumns)) {
      for (const [index, row] of rows.entries()) {
        const [subject, item, gradeCell, kindCell, meaning] = columns.map((at) => row[at]?.trim() ?? "");
        if (gradeCell === "") continue;
        const wrong = (problem: string) => lineError(input, lines[index], problem);
        const kind = JUDGMENT_KINDS.find((name) => name === (kindCell.toLowerCase() || "suggestion"));
        if (!kind) throw wrong(`the kind ${quote(kindCell)} is none of ${JUDGMENT_KINDS.join(", ")}`);
        const grade = Number(gradeCell);
        if (![0, 1, 2, 3].includes(grade)) throw wrong(`the grade ${quote(gradeCell)} is not 0, 1, 2 or 3`);
        judgments.push({ kind, subject, item, grade, meaning });
      }
    }
    if (judgments.length === 0) throw inputError(input, "has no graded rows");
    return judgments;
  });
}
