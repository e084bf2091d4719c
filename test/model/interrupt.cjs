// Preloaded into a build. It sends the process a SIGNAL as soon as the draft's STEP is done, and holds it there.
const promises = require("node:fs/promises");
const { syncBuiltinESMExports } = require("node:module");

const { SIGNAL, STEP } = process.env;
const { open } = promises;

function interrupt() {
  process.kill(process.pid, SIGNAL);
  return new Promise((resolve) => setTimeout(resolve, 30_000));
}

promises.open = async (path, ...others) => {
  const file = await open(path, ...others);
  if (!path.endsWith(".tmp")) return file;
  if (STEP === "open") await interrupt();
  const step = file[STEP].bind(file);
  file[STEP] = (...args) => step(...args).then(interrupt);
  return file;
};
syncBuiltinESMExports();
