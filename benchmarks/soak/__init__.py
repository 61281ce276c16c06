"""Runs every action through random faults, and compares each result with a quiet local run's.

python -m benchmarks.soak [--faults 100] [--seed 1] [--only FAULT ...]

Disks are filled only if it may mount file systems, as root may.
"""
