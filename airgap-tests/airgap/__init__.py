"""Rupture tests: a datacenter in network namespaces, cut in every way, and one checker for all."""
