"""The HTTP service and its web page, behind the `server` extra. See docs/service.md."""
