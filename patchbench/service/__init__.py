"""The server: OpenEnv's app with episodes that last, over HTTP, WebSocket and MCP."""
