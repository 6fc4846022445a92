#!/usr/bin/env node
// Runs the binary of this platform's package, with the same arguments, streams and exit code.

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

/** @returns {string} The path of the binary. Without one, the process ends. */
function findBinary() {
  const holder = `sharpsight-${process.platform}-${process.arch}`;
  const program = process.platform === "win32" ? "sharpsight.exe" : "sharpsight";
  try {
    return require.resolve(`${holder}/${program}`);
  } catch {
    console.error(
      `sharpsight: the package ${holder} is not installed. Either there is none for this platform, ` +
        "or optional dependencies were left out.",
    );
    return process.exit(1);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });

// The binary finishes a write before it ends, so it is asked to stop, and waited for.
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`sharpsight: ${error.message}`);
  process.exit(1);
});
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
