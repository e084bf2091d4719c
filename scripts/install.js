// npm's install step. It never fails: without a binary or a compiler, the TypeScript engine does the work.
import { existsSync } from "node:fs";
import { compileAddon, reportNoAddon, run } from "./steps.js";

// In a clone, build.js runs next and does all this too.
if (!existsSync("lib")) {
  // In a process of its own, as a binary for another C library may crash the one that loads it.
  await run(`node -e "require('node-gyp-build')()"`, { quiet: true })
    .catch(compileAddon)
    .catch(reportNoAddon);
}
