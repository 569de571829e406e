// Runs the `main` of a wasm32-unknown-unknown program, and ends with its status.
// usage: node run_wasm.js PROGRAM.wasm

const program = new WebAssembly.Module(require("fs").readFileSync(process.argv[2]));
process.exitCode = new WebAssembly.Instance(program).exports.main(0, 0);
