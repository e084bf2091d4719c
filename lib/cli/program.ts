import { Command } from "commander";
import { packageInfo } from "../index.js";
import { addBuild } from "./commands/build.js";
import { addClassify } from "./commands/classify.js";
import { addEval } from "./commands/eval.js";
import { addInspection } from "./commands/inspect.js";
import { addJudging } from "./commands/judge.js";
import { addMatch } from "./commands/match.js";
import { addRelated } from "./commands/related.js";
import { addScreen } from "./commands/screen.js";
import { addServe } from "./commands/serve.js";
import { addSuggestion } from "./commands/suggest.js";
import { addTune } from "./commands/tune.js";

export function createProgram(): Command {
  const { description, version } = packageInfo();
  const program = new Command("adtopic").description(description).version(version).exitOverride();
  addClassify(program);
  addScreen(program);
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
