import type { Command } from "commander";
import { notice } from "../messages.js";
import { type ModelFlags, openWith, pick, toNumber, withModelFlags } from "../options.js";
import { type OutputFlags, printRecords, withOutputFlags } from "../output.js";

export function addRelated(program: Command): void {
  const command = program
    .command("related")
    .description("list the terms that people search for together with a term")
    .argument("<term>")
    .option("--top <n>", "how many (default: 10)", toNumber);
  withOutputFlags(withModelFlags(command)).action(
    async (term: string, flags: ModelFlags & OutputFlags & { top?: number }) => {
      const model = openWith(flags);
      const terms = model.related(term, pick(flags, "top"));
      if (terms.length === 0) {
        notice(
          model.info().queries
            ? `the query log has nothing on "${term}"`
            : "the model was built without --queries",
        );
      }
      await printRecords(terms, flags, [flags.model], ["term", "score"]);
    },
  );
}
