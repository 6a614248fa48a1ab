"""Many documents: on every core or on a cluster, in order, and resumed if the job is killed."""
