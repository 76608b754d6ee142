"""The bodies of the steps that `tripagent.process` declares."""
