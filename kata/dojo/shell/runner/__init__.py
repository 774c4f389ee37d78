"""A tree in, a verdict out, from real pytest. The worker loads this file: keep it empty."""
