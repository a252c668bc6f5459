"""The steps that read the triplets and the benchmarks."""
