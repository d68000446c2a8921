"""The Router agent: one brain call, the experts, then a worded reply."""
