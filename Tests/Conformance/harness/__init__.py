"""Plays the scenarios of Tests/Conformance/scenarios on each SDK, against a running demo."""
