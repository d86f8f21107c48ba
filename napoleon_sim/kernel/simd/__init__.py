"""The tracing compiler: vector functions in, machine code out."""
