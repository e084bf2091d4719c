import { cpus } from "node:os";
import { Argument, Command } from "commander";
import { benchCommands, benchFormats, benchThreads } from "./commands.js";
import { benchKernels } from "./kernels.js";
import { benchLatency, benchLibrary } from "./library.js";
import { benchBuild, benchPeer } from "./peer.js";
import { benchScale } from "./scale.js";
import { isInstalled } from "./support/commands.js";
import { CORPORA, HAS_DATA } from "./support/paths.js";
import { GENERATED, type Settings, Workload } from "./support/workload.js";

const SECTIONS: Record<string, (workloads: readonly Workload[]) => void> = {
  build: benchBuild,
  peer: benchPeer,
  commands: benchCommands,
  formats: benchFormats,
  threads: benchThreads,
  library: benchLibrary,
  latency: benchLatency,
  kernels: benchKernels,
};
const NEED_THE_PEER = ["build", "peer"];

await new Command("npm run bench --")
  .addArgument(
    new Argument("[sections...]", "default: all but scale").choices([...Object.keys(SECTIONS), "scale"]),
  )
  .option("--corpus <name...>", "which corpora", HAS_DATA ? CORPORA : [GENERATED])
  .option("--ads <n>", "how many ads the whole commands classify", Number, 300_000)
  .option("--rounds <n>", "how many times each command runs; the median counts", Number, 3)
  .option("--reuse", "keep the models of an earlier run", false)
  .action(async (sections: string[], settings: Settings & { corpus: string[] }) => {
    console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}`);
    const workloads = await Promise.all(settings.corpus.map((name) => Workload.of(name, settings)));
    for (const section of sections.length > 0 ? sections : Object.keys(SECTIONS)) {
      if (section === "scale") await benchScale(settings);
      else if (NEED_THE_PEER.includes(section) && !isInstalled("fasttext"))
        console.log(`\nSkipped ${section}: fasttext is not installed`);
      else SECTIONS[section](workloads);
    }
  })
  .parseAsync();
