"""Speed and quality measurements. docs/performance.md and docs/quality.md hold the results."""
