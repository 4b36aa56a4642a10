"""Speed and memory, measured beside other programs: python -m tests.benchmarks"""
