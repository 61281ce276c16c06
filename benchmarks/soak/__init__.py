"""Runs every action through random faults, and compares each result with a quiet local run's.

python -m benchmarks.soak [--faults 100] [--seed 1] [--only FAULT ...]

Disks are filled only if it may mount file systems, as root may. A run must not pass midnight UTC,
because a book's files carry the day on which its puzzles were reserved.
"""
