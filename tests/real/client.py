"""Drives rtk with the official MCP SDK over each transport. Arguments: the rtk program, and a running server's address."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client


async def exercise(client):
    async def call(tool, arguments, **options):
        result = await client.call_tool(tool, arguments, **options)
        assert not result.is_error, result
        return json.loads(result.content[0].text)

    progress = []

    async def on_progress(done, total, message):
        progress.append(message)

    assert len((await client.list_tools()).tools) == 23
    outcome = await call("dialectic_reason", {"problem": "Why?"}, progress_callback=on_progress)
    assert outcome["final_answer"] == "42" and progress

    session = await call("forge_start", {"task": "Test", "steps": ["Only step"]})
    assert (await call("forge_step", {"session_id": session["session_id"], "output": "Done"}))["done"]
    assert (await client.call_tool("forge_step", {"session_id": session["session_id"], "output": "More"})).is_error

    assert "debug" in [prompt.name for prompt in (await client.list_prompts()).prompts]
    assert "forge_start" in (await client.get_prompt("debug", {"task": "It fails"})).messages[0].content.text


async def main(program, address):
    transports = {
        "stdio": lambda: StdioServerParameters(command=program, args=["serve"], env=dict(os.environ)),
        "http": lambda: f"http://{address}/mcp",
        "sse": lambda: sse_client(f"http://{address}/sse"),
    }
    passed = []
    for name, transport in transports.items():
        for mode in ["legacy"] if name == "sse" else ["auto", "legacy"]:
            async with Client(transport(), mode=mode) as client:
                await exercise(client)
            passed.append(f"{name} {mode}")
    print(json.dumps(passed))


asyncio.run(main(*sys.argv[1:]))
