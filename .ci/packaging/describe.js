// Prints what .ci/package needs to know or to write, given `cargo metadata` on standard input.
//
//   describe.js version
//   describe.js launcher           package.json of the launcher
//   describe.js platform TARGET    package.json of the package that holds TARGET's binary
//   describe.js artifact BINARY    cargo's message that it has built BINARY

const fs = require("node:fs");

/**
 * @typedef {object} Crate
 * @property {string} id
 * @property {string} name
 * @property {string} version
 * @property {string} description
 * @property {string[]} keywords
 * @property {string | null} license
 * @property {string | null} repository
 * @property {string} manifest_path
 * @property {{ kind: string[] }[]} targets
 */

/** @typedef {{ os: NodeJS.Platform, cpu: NodeJS.Architecture }} Platform */

/** @type {Record<string, Platform>} */
const PLATFORMS = {
  "x86_64-unknown-linux-gnu": { os: "linux", cpu: "x64" },
  "aarch64-unknown-linux-gnu": { os: "linux", cpu: "arm64" },
  "aarch64-apple-darwin": { os: "darwin", cpu: "arm64" },
  "x86_64-apple-darwin": { os: "darwin", cpu: "x64" },
  "x86_64-pc-windows-msvc": { os: "win32", cpu: "x64" },
};

/** @type {Crate} */
const crate = JSON.parse(fs.readFileSync(0, "utf8")).packages[0];

const shared = {
  version: crate.version,
  license: crate.license ?? undefined,
  repository: crate.repository ? { type: "git", url: `git+${crate.repository}` } : undefined,
};

/**
 * One scope holds them all: npm takes a row of like names without a scope for spam.
 * @param {Platform} platform
 * @returns {string}
 */
function packageName({ os, cpu }) {
  return `@${crate.name}/${os}-${cpu}`;
}

/** @returns {object} */
function launcherManifest() {
  const binaries = Object.values(PLATFORMS).map((platform) => [packageName(platform), crate.version]);
  return {
    name: crate.name,
    ...shared,
    description: crate.description,
    keywords: crate.keywords,
    bin: { [crate.name]: "launcher.js" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(binaries),
  };
}

/**
 * @param {string} target
 * @returns {object}
 */
function platformManifest(target) {
  const platform = PLATFORMS[target];
  if (!platform) {
    console.error(`.ci/package: no target '${target}'; there are ${Object.keys(PLATFORMS).join(", ")}`);
    process.exit(1);
  }
  return {
    name: packageName(platform),
    ...shared,
    description: `The ${crate.name} binary for ${target}. Install ${crate.name}, which picks it.`,
    os: [platform.os],
    cpu: [platform.cpu],
    libc: platform.os === "linux" ? ["glibc"] : undefined,
    // Yarn would keep the package zipped, where a binary cannot be run.
    preferUnplugged: true,
    publishConfig: { access: "public" },
  };
}

/**
 * @param {string} binary
 * @returns {object}
 */
function artifactMessage(binary) {
  return {
    reason: "compiler-artifact",
    package_id: crate.id,
    manifest_path: crate.manifest_path,
    target: crate.targets.find((target) => target.kind.includes("bin")),
    profile: { opt_level: "3", debug_assertions: false, overflow_checks: false, test: false },
    features: [],
    filenames: [binary],
    executable: binary,
    fresh: true,
  };
}

const [question = "", subject = ""] = process.argv.slice(2);
/** @type {Record<string, () => string>} */
const answers = {
  version: () => crate.version,
  launcher: () => JSON.stringify(launcherManifest(), null, 2),
  platform: () => JSON.stringify(platformManifest(subject), null, 2),
  artifact: () => JSON.stringify(artifactMessage(subject)),
};
const answer = answers[question];
if (!answer) throw new Error(`ask for one of ${Object.keys(answers).join(", ")}`);
console.log(answer());
