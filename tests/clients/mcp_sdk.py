"""Drives symtrail with the official MCP client. Run by tests/product/mcp.rs, as: mcp_sdk.py BINARY URL."""

import asyncio
import os
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent

TOOLS = ["search", "grep", "files", "read", "outline", "def", "refs", "callers", "record", "log", "blame"]


async def check(client: Client, sees_secret: bool) -> None:
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == TOOLS
    assert all(tool.description and tool.annotations and tool.annotations.read_only_hint for tool in tools)

    found = await client.call_tool("refs", {"target": "common", "project": "*"})
    assert isinstance(content := found.content[0], TextContent) and not found.is_error
    assert "int common;" in content.text and ("skunkworks" in content.text) == sees_secret, content.text
    read = await client.call_tool("read", {"path": "skunkworks/hush.c"})
    assert read.is_error != sees_secret, read


async def over_http(url: str, headers: dict[str, str], mode: str, sees_secret: bool) -> None:
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        await check(client, sees_secret)


async def main(binary: str, url: str) -> None:
    # With the `initialize` handshake, and with the protocol that has none.
    for mode in ["legacy", "auto"]:
        command = StdioServerParameters(command=binary, args=["mcp"], env=dict(os.environ))
        async with Client(command, mode=mode) as client:
            await check(client, sees_secret=True)
        await over_http(url, {"Authorization": "Bearer test"}, mode, sees_secret=True)
        await over_http(url, {"X-Forwarded-User": "bo"}, mode, sees_secret=False)


asyncio.run(main(*sys.argv[1:]))
