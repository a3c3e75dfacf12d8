"""Many jobs on one machine or a cluster, with results that survive crashes. docs/batch.md describes it."""
