"""The official Python SDK lists and calls the tools."""

import asyncio
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def check(flags: list[str]) -> None:
    server = StdioServerParameters(command=sys.argv[1], args=["--solution", "shop", *flags])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        names = [tool.name for tool in (await session.list_tools()).tools]
        assert "find_references" in names
        found = await session.call_tool("find_references", {"symbol": "Cart.Add(Product, int)"})
        assert "6 references in 4 files" in str(found.content)
        failed = await session.call_tool("find_references", {"symbol": "Absent"})
        assert "symbol_not_found" in str(failed.content)
        print(f"Python SDK {flags}: {len(names)} tools")


asyncio.run(check([]))
asyncio.run(check(["--structured"]))
