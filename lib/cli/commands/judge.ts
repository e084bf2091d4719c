import type { Command } from "commander";
import { toNumber, withInputFlags, withModelFlags } from "../options.js";
import { withOutputFlags } from "../output.js";

export function addJudging(program: Command): void {
  const actions = () => import("../actions/judge.js");
  const depth = ["--top <n>", "how many phrases of each list are judged (default: 10)", toNumber] as const;
  const pool = program
    .command("pool")
    .description("list what all weightings suggest for some keywords, shuffled, for a judge to grade")
    .argument("<keywords>", "a file of keywords")
    .option(...depth);
  withOutputFlags(withInputFlags(withModelFlags(pool))).action(async (file, flags) =>
    (await actions()).pool(file, flags),
  );

  const evaluate = program
    .command("eval-suggest")
    .description("score each weighting against graded judgments")
    .argument("<judgments>", "the table that pool prints, with grades from 0 to 3")
    .option(...depth);
  withOutputFlags(withModelFlags(evaluate)).action(async (file, flags) =>
    (await actions()).evaluate(file, flags),
  );
}
