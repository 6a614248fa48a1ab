"""Large jobs, run on all cores or on a cluster, in input order and resumable after a crash."""
