"""The papers' experiments on public data. `python -m benchmarks.experiments` writes docs/evaluation.md."""
