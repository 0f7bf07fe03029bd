"""Jobs written as Python functions. Each becomes a Streaming job with a script of ours."""
