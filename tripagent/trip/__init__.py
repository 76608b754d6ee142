"""The parts that `tripagent.process` declares the trip from."""
