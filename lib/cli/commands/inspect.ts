import type { Command } from "commander";
import type { ModelInfo } from "../../index.js";
import { type ModelFlags, openWith, withModelFlags } from "../options.js";
import { type OutputFlags, printObject, withOutputFlags } from "../output.js";

export function addInspection(program: Command): void {
  const add = (name: string, description: string, report: (info: ModelInfo) => object): void => {
    const command = program
      .command(name)
      .description(description)
      .argument("[model]", "default: the starter model");
    withOutputFlags(withModelFlags(command)).action(
      (file: string | undefined, flags: ModelFlags & OutputFlags) => {
        const path = file ?? flags.model;
        return printObject(report(openWith(flags, path).info()), flags, [path]);
      },
    );
  };
  add("info", "show what a model holds, and the engine and kernel in use", (info) => info);
  // Opening checks every byte and every index.
  add("verify", "check that a model is whole; exits with 1 if it is not", ({ bytes }) => ({
    ok: true,
    bytes,
  }));
}
