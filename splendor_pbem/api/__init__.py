"""The API for programs, under /api/v1. A route checks its input, calls one use case, and answers with JSON."""
