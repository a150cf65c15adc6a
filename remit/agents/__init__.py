"""MCP for outside agents: they do the work of a run whose executor is `mcp`."""
