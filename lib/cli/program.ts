import { Command } from "commander";
import { readManifest } from "../package-root.js";
import { addBuild } from "./commands/build.js";
import { addClassify } from "./commands/classify.js";
import { addEval } from "./commands/eval.js";
import { addInspection } from "./commands/inspect.js";
import { addJudging } from "./commands/judge.js";
import { addMatch } from "./commands/match.js";
import { addRelated } from "./commands/related.js";
import { addServe } from "./commands/serve.js";
import { addSuggestion } from "./commands/suggest.js";
import { addTune } from "./commands/tune.js";

/** Each command imports what only it needs inside its action, since start-up counts in every run. */
export function createProgram(): Command {
  const { description, version } = readManifest();
  const program = new Command("adtopic").description(description).version(version).exitOverride();
  addClassify(program);
  addBuild(program);
  addEval(program);
  addTune(program);
  addRelated(program);
  addSuggestion(program);
  addJudging(program);
  addMatch(program);
  addServe(program);
  addInspection(program);
  return program;
}
