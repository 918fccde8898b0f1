"""All that runs in the same process as a patch. It imports nothing else of PatchBench."""
