#!/usr/bin/env node
// The `skillvet` command of the npm package. It starts the binary that npm installed for this platform.

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const tty = require("node:tty");

const SCOPE = "@skillvet/";
const FROM_SOURCE = "Build it with Rust instead: cargo install --locked skillvet";
const WINDOWS = process.platform === "win32";

/** @type {Record<string, string>} */
const GLIBC_LOADERS = {
  "linux-x64": "/lib64/ld-linux-x86-64.so.2",
  "linux-arm64": "/lib/ld-linux-aarch64.so.1",
};

/**
 * @param {string} cause
 * @param {string} next
 * @returns {never}
 */
function fail(cause, next) {
  fs.writeSync(2, `error: ${cause}\n${next}\n`);
  process.exit(1);
}

/** @returns {string} */
function findBinary() {
  /** @type {{ optionalDependencies: Record<string, string> }} */
  const manifest = JSON.parse(fs.readFileSync(path.join(__dirname, "package.json"), "utf8"));
  const platforms = Object.keys(manifest.optionalDependencies).map((name) => name.slice(SCOPE.length));
  const platform = `${process.platform}-${process.arch}`;
  if (!platforms.includes(platform)) {
    fail(`skillvet has no binary for ${platform}, only for ${platforms.join(", ")}.`, FROM_SOURCE);
  }
  const loader = GLIBC_LOADERS[platform];
  if (loader && !fs.existsSync(loader)) {
    fail(
      `skillvet's Linux binary needs glibc, and there is no ${loader}, as on Alpine and other musl systems.`,
      FROM_SOURCE,
    );
  }
  try {
    return require.resolve(`${SCOPE}${platform}/skillvet${WINDOWS ? ".exe" : ""}`);
  } catch {
    fail(
      `${SCOPE}${platform}, the optional dependency that holds skillvet's binary, is not installed.`,
      "Install skillvet again with --include=optional, and do not copy node_modules from another platform.",
    );
  }
}

/**
 * Runs the binary as a child, and ends as it ends.
 * @param {string} binary
 * @param {string[]} args
 * @param {(error: unknown) => never} cannotStart
 * @returns {void}
 */
function supervise(binary, args, cannotStart) {
  // Ctrl-C reaches the child from the terminal, and a second copy would be a second interrupt.
  // On Windows, to pass on a signal is to kill the child before it has restored the console.
  const inTerminal = [0, 1, 2].some((descriptor) => tty.isatty(descriptor));
  /** @type {NodeJS.Signals[]} */
  const signals = WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGQUIT", "SIGHUP", "SIGTERM"];
  for (const signal of signals) {
    const reachesChild = WINDOWS || (inTerminal && (signal === "SIGINT" || signal === "SIGQUIT"));
    process.on(signal, () => reachesChild || child.kill(signal));
  }
  const child = spawn(binary, args, { stdio: "inherit" });
  child.on("error", cannotStart);
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code);
    // The shell's code for a signal, in case Node ignores this one.
    process.exitCode = 128 + os.constants.signals[signal];
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

/** @returns {void} */
function main() {
  const binary = findBinary();
  const args = process.argv.slice(2);
  /** @type {(error: unknown) => never} */
  const cannotStart = (error) => fail(`could not start ${binary}: ${error}`, "Install skillvet again.");
  try {
    // Before Node 26, an execve that fails aborts the process.
    fs.accessSync(binary, fs.constants.X_OK);
    // From Node 22.15 the binary can take this process over, and its signals and terminal with it.
    if (!WINDOWS) process.execve?.(binary, [binary, ...args], process.env);
    supervise(binary, args, cannotStart);
  } catch (error) {
    cannotStart(error);
  }
}

main();
