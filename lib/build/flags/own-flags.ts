import { MAX_FLAGS } from "../../classify/flags/flags.js";
import { AdtopicError } from "../../errors.js";
import { flagName } from "../../screen/targets.js";
import type { BuildOptions } from "../options.js";

/** What people write in a cell for no flag. */
const NO_FLAG = /^(?:|-+|none|no|n\/?a|nan|null|false|0)$/;
const MAX_NAME_LENGTH = 40;

/** The flags that each cell lists. A column that was not asked for may hold something else, and is then left out. */
export function parseFlags(
  cells: readonly (string | undefined)[],
  { flagColumn, onNotice }: BuildOptions,
): (string[] | undefined)[] {
  const flags = cells.map((cell) =>
    cell
      ?.replace(/[[\]"']/g, "")
      .split(/[,;|\n]/)
      .map(flagName)
      .filter((name) => !NO_FLAG.test(name)),
  );
  const problem = findProblem(flags.filter((own) => own !== undefined));
  if (problem === undefined) return flags;
  if (flagColumn !== undefined) throw new AdtopicError("BAD_INPUT", `cannot learn the flags: ${problem}`);
  onNotice?.(`learning no flags from the documents: ${problem}`);
  return [];
}

function findProblem(lists: readonly string[][]): string | undefined {
  const names = [...new Set(lists.flat())];
  if (names.length > MAX_FLAGS) return `there are ${names.length}, and a model holds at most ${MAX_FLAGS}`;
  const shown = (name: string): string => JSON.stringify(name.slice(0, MAX_NAME_LENGTH));
  const odd = names.find((name) => name.length > MAX_NAME_LENGTH || !/\p{L}/u.test(name));
  if (odd !== undefined) return `${shown(odd)} is no name for one`;
  const everywhere = names.find((name) => lists.every((own) => own.includes(name)));
  return everywhere && `every document has ${shown(everywhere)}`;
}
