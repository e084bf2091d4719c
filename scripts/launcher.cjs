#!/usr/bin/env node
// The `adtopic` command, which bundle.js puts beside main.cjs. It runs that from cached bytecode, if there is any.
const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const main = require.resolve("./main.cjs");
const cacheFile = `${main}.${process.version}-${process.arch}.cache`;
const source = readFileSync(main, "utf8").replace(/^#!.*/, "");

const script = new Script(`(function (exports, require, __filename) {${source}\n})`, {
  filename: main,
  cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});
// Chunks that load later find what they share with main.cjs here.
require.cache[main] = { id: main, filename: main, exports: {}, loaded: true };
script.runInThisContext()(require.cache[main].exports, require, main);

module.exports = { script, cacheFile };
