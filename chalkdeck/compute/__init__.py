"""Getting the results of scripts: from the cache, or from worker processes."""
