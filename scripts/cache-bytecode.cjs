// Runs the command once and keeps the bytecode that V8 made, which fits only this version of Node.
const { renameSync, writeFileSync } = require("node:fs");

process.argv.splice(2, Number.POSITIVE_INFINITY, "classify", "--text", "Beach resort and spa");
const { script, cacheFile } = require("../dist/bundle/cli/adtopic.cjs");

process.on("exit", () => {
  writeFileSync(`${cacheFile}.tmp`, script.createCachedData());
  renameSync(`${cacheFile}.tmp`, cacheFile);
});
