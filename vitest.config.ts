import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // Packing and installing for real takes minutes, so those tests have a command of their own.
    include: [mode === "package" ? "test/package/*.slow.ts" : "test/**/*.test.{js,ts}"],
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
}));
