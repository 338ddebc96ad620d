"""Runs the steps on local threads, or on Dask workers."""
