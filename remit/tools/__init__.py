"""Python, MCP and OpenAPI tools behind one interface. Light to import: `@read` and `@effect` live below it."""

from remit.tools.toolbox import Sender, Tool, Toolbox, ToolError

__all__ = ["Sender", "Tool", "ToolError", "Toolbox"]
