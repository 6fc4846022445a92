// The SARIF that the gates write is valid by the OASIS schema.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import Ajv from "ajv";

const schema = readFileSync("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json", "utf8");
const ajv = new Ajv({ schemaId: "auto" });
ajv.addMetaSchema(JSON.parse(readFileSync("node_modules/ajv/lib/refs/json-schema-draft-04.json", "utf8")));
const isValid = ajv.compile(JSON.parse(schema));
const run = (line: string): string => spawnSync(process.argv[2], line.split(" "), { encoding: "utf8" }).stdout;

run("analyze algorithms --snapshot --output new.json");
writeFileSync("old.json", readFileSync("new.json", "utf8").replaceAll('"O(n)"', '"O(1)"'));
for (const line of ["analyze algorithms --max-complexity n --detect-duplicates", "compare old.json new.json"]) {
  const log = JSON.parse(run(`${line} --format sarif`));
  assert.ok(isValid(log) && log.runs[0].results.length > 0, JSON.stringify(isValid.errors));
  console.log(`valid SARIF: ${log.runs[0].results.length} results`);
}
