"""The confirmation of `by-hand` on the official Python SDK. It serves HTTP if ADDRESS is set.

The SDK encrypts the state by itself, and binds it to the call.
"""

import os
from typing import Annotated, Literal

from mcp.server.mcpserver import Elicit, MCPServer, Resolve
from pydantic import BaseModel

server = MCPServer("projects", log_level="WARNING")


class Consent(BaseModel):
    decision: Literal["no", "yes"]


async def confirm(name: str) -> Elicit[Consent]:
    return Elicit(f"Delete {name} for good?", Consent)


@server.tool(structured_output=False)
async def delete_project(name: str, consent: Annotated[Consent, Resolve(confirm)]) -> str:
    """Delete a project."""
    return f"deleted {name}" if consent.decision == "yes" else "declined"


if address := os.environ.get("ADDRESS"):
    host, port = address.split(":")
    # A response in JSON costs less than a stream, but cannot carry a live question.
    in_json = os.environ.get("PROTOCOL") == "2026-07-28"
    server.run("streamable-http", host=host, port=int(port), json_response=in_json)
else:
    server.run()
