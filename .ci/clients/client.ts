// The official TypeScript SDK lists and calls the tools, and checks structured answers against their schemas.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

for (const flags of [[], ["--structured"]]) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.argv[2], args: ["--solution", "shop", ...flags] }));
  const { tools } = await client.listTools();
  assert.ok(tools.some((tool) => tool.name === "find_references"));
  const found = await client.callTool({ name: "find_references", arguments: { symbol: "Cart.Add(Product, int)" } });
  assert.match(JSON.stringify(found.content), /6 references in 4 files/);
  assert.equal(found.structuredContent !== undefined, flags.length > 0);
  assert.equal((await client.callTool({ name: "find_references", arguments: { symbol: "Absent" } })).isError, true);
  await client.close();
  console.log(`TypeScript SDK ${flags}: ${tools.length} tools`);
}
