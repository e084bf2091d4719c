import type { Command } from "commander";
import { AdtopicError, type Model, type Policy, readPolicy, type ThoroughOptions } from "../../index.js";
import { refuseInputAsOutput } from "../../io/write/output.js";
import { type AdFlags, adsOf, progressOf, withAdFlags } from "../ads.js";
import { type BlockFlags, blockList, withBlockFlags } from "../blocking.js";
import { openWith, pick, readOptions, thoroughOptions, withJobFlags } from "../options.js";
import { chooseFormat, type FileFlags, whileWriting, withFileFlags } from "../output.js";

interface Flags extends FileFlags, Pick<AdFlags, "text" | "keepColumns">, BlockFlags, ThoroughOptions {
  readonly policy?: string;
  readonly language?: string;
  readonly threads?: number;
}

export function addScreen(program: Command): void {
  const command = program
    .command("screen")
    .description("allow, review or block each ad, by a publisher's policy");
  withBlockFlags(withAdFlags(command), "flags, categories or IAB ids (default: all the flags)").option(
    "--policy <file>",
    "JSON with block, bcat, cattax, badv, bapp, allow and strictness",
  );
  withFileFlags(withJobFlags(command)).action(screen);
}

async function screen(file: string | undefined, flags: Flags): Promise<void> {
  const ads = adsOf(file, flags);
  refuseInputAsOutput(flags.out, [flags.policy]);
  if (ads === "-" && flags.policy === "-")
    throw new AdtopicError("INVALID_OPTION", "standard input can hold the ads or the policy, not both");
  const model = openWith(flags);
  const policy =
    flags.policy === undefined
      ? { cattax: flags.cattax, block: blockList(flags, model) }
      : joinPolicy(await readPolicy(flags.policy), flags, model);
  await whileWriting(flags.out, () =>
    model.screenFile(ads, {
      ...policy,
      ...readOptions(flags),
      ...thoroughOptions(flags),
      ...pick(flags, "language", "threads", "keepColumns"),
      out: flags.out ?? "-",
      format: chooseFormat(flags, "jsonl"),
      onProgress: progressOf(flags),
    }),
  );
}

/** `--block` adds to what a file blocks. One `cattax` serves both, so they must not differ. */
function joinPolicy(saved: Policy, flags: Flags, model: Model): Policy {
  const { cattax = saved.cattax } = flags;
  const hasIds = saved.cattax !== undefined || saved.bcat !== undefined;
  if (hasIds && flags.cattax !== undefined && cattax !== (saved.cattax ?? 1))
    throw new AdtopicError(
      "INVALID_OPTION",
      `--cattax is ${cattax}, and the policy's is ${saved.cattax ?? 1}`,
    );
  const added = blockList({ ...flags, cattax }, model);
  const listed = saved.block ?? (saved.bcat ? [] : (model.info().flags ?? []));
  return { ...saved, cattax, block: added ? [...listed, ...added] : saved.block };
}
