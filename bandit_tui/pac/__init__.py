"""Best-arm identification: sample until an arm can be named, then halt."""
