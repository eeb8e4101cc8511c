"""The experiments of the RMGT paper, on any labelled corpus."""
