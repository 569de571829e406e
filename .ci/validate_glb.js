// Fails if Khronos's validator finds an error in one of the files that are named.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

/** @param {string[]} files @returns {Promise<number>} how many have errors */
async function countInvalid(files) {
  let count = 0;
  for (const file of files) {
    const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
    for (const error of issues.messages.filter((issue) => issue.severity === 0)) {
      console.log(`${file}: ${error.pointer}: ${error.message}`);
    }
    count += issues.numErrors > 0 ? 1 : 0;
  }
  return count;
}

const files = process.argv.slice(2);
countInvalid(files).then((count) => {
  console.log(`${files.length - count} of ${files.length} GLB files are valid`);
  process.exitCode = count > 0 ? 1 : 0;
});
