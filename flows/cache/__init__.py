"""The cache behind the Prefect tasks: keys, encoding and verified files. Never imports Prefect."""
