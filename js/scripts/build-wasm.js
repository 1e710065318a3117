// Compiles the two WebAssembly modules, and writes them into js/wasm with the code that loads them.
//
// It uses Rust's WebAssembly target if that is installed, or else gets it from rustup or, failing
// that, a whole toolchain from conda-forge through micromamba.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96";
const MODULES = ["engine", "jobs"];

const root = fileURLToPath(new URL("../..", import.meta.url));
const built = join(root, "target", "wasm");
const output = join(root, "js", "wasm");

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
function run(program, args, env) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, CARGO_TARGET_DIR: built, ...env },
  });
  if (status !== 0) {
    console.error(`${program} failed${error ? `: ${error.message}` : ""}`);
    process.exit(1);
  }
}

/** @returns {NodeJS.ProcessEnv} What selects a Rust that has the target. */
function toolchain() {
  const libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (existsSync(libraries.toString().trim())) {
    return {};
  }
  const prefix = join(built, `rust-${CONDA_RUST}`);
  if (!existsSync(join(prefix, "bin", "cargo"))) {
    if (spawnSync("rustup", ["target", "add", TARGET]).status === 0) {
      return {};
    }
    console.error(`rustup could not add ${TARGET}, so micromamba installs a Rust that has it`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    const options = ["--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge"];
    run("micromamba", ["create", ...options, ...packages]);
  }
  return {
    PATH: join(prefix, "bin") + delimiter + process.env.PATH,
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER: "cc",
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER: "cc",
  };
}

const env = toolchain();
const packages = MODULES.flatMap((name) => ["--package", `leapgrid-wasm-${name}`]);
// The messages of panics name source files, and a published module must not tell where those were.
const sources = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
const remap = JSON.stringify([`--remap-path-prefix=${sources}=crates`]);
const target = ["--target", TARGET, "--config", `target.${TARGET}.rustflags=${remap}`];
run("cargo", ["build", "--locked", "--profile", "wasm", ...target, ...packages], env);

const bindgen = ["run", "--locked", "--manifest-path", "crates/leapgrid-wasm/bindgen/Cargo.toml"];
for (const name of MODULES) {
  const module = join(built, TARGET, "wasm", `leapgrid_wasm_${name}.wasm`);
  run("cargo", [...bindgen, "--", module, output, name], env);
}
// The modules hold all that these cover.
for (const name of ["LICENSE-APACHE", "LICENSE-MIT", "NOTICE"]) {
  copyFileSync(join(root, name), join(output, name));
}
