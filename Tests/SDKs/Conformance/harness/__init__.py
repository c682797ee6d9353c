"""Plays the scenarios of Tests/SDKs/Conformance/scenarios on each SDK, against a running demo."""
