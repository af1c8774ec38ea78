# Tests of the CUDA back end's parts.
