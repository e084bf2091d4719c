#!/usr/bin/env node
import { CommanderError } from "commander";
import { AdtopicError } from "../index.js";
import { notice } from "./messages.js";
import { createProgram } from "./program.js";

const BAD_INPUT = 1;
const BAD_USAGE = 2;

function exitStatusOf(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  if (!(error instanceof AdtopicError)) throw error;
  // The consumer closed the pipe, as `head` does, which is no failure.
  if ((error.cause as NodeJS.ErrnoException | undefined)?.code === "EPIPE") return 0;
  notice(error.message);
  return error.code === "INVALID_OPTION" ? BAD_USAGE : BAD_INPUT;
}

createProgram()
  .parseAsync()
  .catch((error) => {
    process.exitCode = exitStatusOf(error);
  });
